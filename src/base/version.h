#pragma once

#include <string_view>

namespace fstore {

constexpr std::string_view fstore_version = FSTORE_VERSION;

/// libstemmer cannot say, so this is the version of the package that the build found.
constexpr std::string_view stemmer_version = FSTORE_STEMMER_VERSION;

}  // namespace fstore
