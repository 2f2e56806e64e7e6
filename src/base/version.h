#pragma once

#include <string_view>

namespace fstore {

constexpr std::string_view fstore_version = FSTORE_VERSION;

/// libstemmer does not report its version, so this is the package version found at build time.
constexpr std::string_view stemmer_version = FSTORE_STEMMER_VERSION;

}  // namespace fstore
