#pragma once

#include "base/flags.h"

namespace fstore {

namespace option {
constexpr Flag seed{"seed", "N", "The seed of every random choice", "0"};
}

inline std::uint64_t seed_of(const Options& options) {
  return options.integer(option::seed, 0, 0xFFFFFFFF);
}

}  // namespace fstore
