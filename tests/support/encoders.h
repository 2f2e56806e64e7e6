#pragma once

#include <string>

#include "base/error.h"
#include "encoder/hub.h"
#include "support/needs.h"

namespace fstore::testing {

/// Needs that file of a published model to be in the cache, or to be downloaded into it now. The
/// file is not parsed, so a fault in reading it still fails the test.
inline Needs needs_encoder(const std::string& name, const std::string& file = "model.safetensors") {
  constexpr const char* what = "a model from the Hugging Face hub";
  try {
    return {encoding::hub_source(name, true)->optional(file).has_value(), what};
  } catch (const Error&) {
    return {false, what};
  }
}

}  // namespace fstore::testing
