#pragma once

#include <string>

#include "base/error.h"
#include "encoder/hub.h"

namespace fstore::testing {

/// Whether that file of a published model is in the cache, or can be downloaded into it now. For
/// `doctest::skip`. The file is not parsed, so a fault in reading it still fails the test.
inline bool can_have_encoder(const std::string& name,
                             const std::string& file = "model.safetensors") {
  try {
    return encoding::hub_source(name, true)->optional(file).has_value();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace fstore::testing
