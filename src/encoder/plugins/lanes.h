#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

// Vectors as wide as the instruction set that the including file is compiled for. Everything here
// has internal linkage, so that the linker cannot mix up the versions.

namespace fstore::encoding {
namespace {

#if defined(__AVX512VNNI__)
constexpr std::size_t lanes = 16;
#elif defined(__AVX2__)
constexpr std::size_t lanes = 8;
#else
constexpr std::size_t lanes = 4;
#endif

using Floats [[gnu::vector_size(4 * lanes)]] = float;
using Ints [[gnu::vector_size(4 * lanes)]] = std::int32_t;
using Bits [[gnu::vector_size(4 * lanes)]] = std::uint32_t;
using Bytes [[gnu::vector_size(lanes)]] = std::uint8_t;

template <class Vector>
Vector load_as(const void* from) {
  Vector values;
  __builtin_memcpy(&values, from, sizeof values);
  return values;
}

inline Floats load(const float* from) { return load_as<Floats>(from); }
inline Ints load(const std::int32_t* from) { return load_as<Ints>(from); }

/// Returns the values.
template <class Vector>
Vector store(void* to, Vector values) {
  __builtin_memcpy(to, &values, sizeof values);
  return values;
}

inline Floats all(float value) { return value - Floats{}; }
inline Floats to_floats(Ints values) { return __builtin_convertvector(values, Floats); }

// GCC does not turn a comparison with a constant into one instruction, so x86's are named.
#if defined(__AVX512VNNI__)
inline Floats larger(Floats a, Floats b) { return _mm512_maskz_max_ps(-1, a, b); }
inline Floats smaller(Floats a, Floats b) { return _mm512_maskz_min_ps(-1, a, b); }
#elif defined(__AVX2__)
inline Floats larger(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats smaller(Floats a, Floats b) { return _mm256_min_ps(a, b); }
#else
inline Floats larger(Floats a, Floats b) { return a > b ? a : b; }
inline Floats smaller(Floats a, Floats b) { return a < b ? a : b; }
#endif
inline Ints larger(Ints a, Ints b) { return a > b ? a : b; }

/// The bits of the absolute values. They are in the order of those values, with NaN the largest.
inline Ints magnitude(Floats values) { return Ints(values) & 0x7FFFFFFF; }

/// Adding this to a float below 2²² rounds it, and leaves the whole number in the low bits.
constexpr float rounder = 0x1.8p23F;

inline void store_low_bytes(Floats rounded, void* out) {
#if defined(__AVX512VNNI__)
  store(out, Bytes(_mm512_maskz_cvtepi32_epi8(-1, __m512i(rounded))));
#elif defined(__AVX2__)
  const __m256i halves = _mm256_shuffle_epi8(__m256i(rounded), _mm256_set1_epi32(0x0C080400));
  _mm_storeu_si64(
      out, _mm_unpacklo_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
#else
  store(out, __builtin_convertvector(Bits(rounded), Bytes));
#endif
}

/// Two rounded numbers in each lane, as 16-bit integers.
inline Ints pair_up(Floats low, Floats high) {
  return Ints((Bits(low) & 0xFFFF) | Bits(high) << 16);
}

/// Adds the dot product of each lane's pair of 16-bit integers with one other pair.
inline Ints add_products(Ints sums, Ints pairs, std::int32_t other) {
  const Ints others = other - Ints{};
#if defined(__AVX512VNNI__)
  // GCC 12 copies the sums between registers around the intrinsic, which halves the speed.
  asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(pairs), "v"(others));
  return sums;
#elif defined(__AVX2__)
  return Ints(Bits(sums) + Bits(_mm256_madd_epi16(__m256i(pairs), __m256i(others))));
#elif defined(__x86_64__)
  return Ints(Bits(sums) + Bits(_mm_madd_epi16(__m128i(pairs), __m128i(others))));
#else
  const auto low = [](Ints both) { return Ints(Bits(both) << 16) >> 16; };
  return Ints(Bits(sums) + Bits(low(pairs) * low(others)) + Bits((pairs >> 16) * (others >> 16)));
#endif
}

template <std::size_t Distance, std::size_t... Lane>
Floats swap_lanes(Floats values, std::index_sequence<Lane...>) {
  return __builtin_shufflevector(values, values, (Lane ^ Distance)...);
}

/// Combines all the lanes into one number.
template <std::size_t Distance = lanes / 2, class Combine>
float reduce(Floats values, Combine combine) {
  values = combine(values, swap_lanes<Distance>(values, std::make_index_sequence<lanes>()));
  if constexpr (Distance == 1) {
    return values[0];
  } else {
    return reduce<Distance / 2>(values, combine);
  }
}

inline float sum_of(Floats values) {
  return reduce(values, [](Floats a, Floats b) { return a + b; });
}

/// The lanes must not be negative.
inline float largest_of(Ints magnitudes) {
  return reduce(Floats(magnitudes),
                [](Floats a, Floats b) { return Floats(larger(Ints(a), Ints(b))); });
}

template <std::size_t First, std::size_t... Lane>
Ints interleave(Ints a, Ints b, std::index_sequence<Lane...>) {
  return __builtin_shufflevector(a, b, (First + Lane / 2 + Lane % 2 * lanes)...);
}

/// Shuffling the two halves of a square together log₂(lanes) times transposes it.
inline void transpose(Ints (&rows)[lanes]) {
  constexpr auto order = std::make_index_sequence<lanes>();
#pragma GCC unroll 4
  for (std::size_t round = 1; round < lanes; round *= 2) {
    Ints mixed[lanes];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < lanes / 2; ++i) {
      mixed[2 * i] = interleave<0>(rows[i], rows[i + lanes / 2], order);
      mixed[2 * i + 1] = interleave<lanes / 2>(rows[i], rows[i + lanes / 2], order);
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes; ++i) rows[i] = mixed[i];
  }
}

}  // namespace
}  // namespace fstore::encoding
