#pragma once

#include <cstdint>
#include <string_view>

// Both functions are part of the file format, because their values are stored.

namespace fstore {

/// XXH3, 64 bits. Pass one hash as the seed of the next to digest several pieces.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// The SplitMix64 step: spreads a number over all 64 bits.
constexpr std::uint64_t mix(std::uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

}  // namespace fstore
