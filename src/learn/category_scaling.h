#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "features/parts.h"
#include "learn/classifier.h"

// For each category, every feature is multiplied by a scale r, and the vector is then
// L2-normalised. r² = floor + |ln(p/q)|, where p and q are the feature's smoothed shares of the
// document frequencies inside and outside the category. For a feature in `a` documents inside and
// `b` outside, with smoothing s,
//
//   ln(p/q) = ln(a + s) − ln(b + s) + offset,   offset = ln(Σb + s·features) − ln(Σa + s·features).
//
// Most features never occur in most categories, and there ln(p/q) = offset − level, with level =
// ln(a + b + s) − ln s. So a model stores a level per feature, an offset per category, and r² only
// where the feature occurs or has a weight.

namespace fstore {

constexpr float scaling_floor = 0.25;
constexpr double scaling_smoothing = 0.25;

/// The factor that L2-normalises a vector, given its squared norm. It is 0 for an empty vector.
inline float shrink_factor(float squares) {
  constexpr float least = 1e-6F;
  return static_cast<float>(squares > least) / std::sqrt(std::max(squares, least));
}

/// A feature in one category. The high 16 bits of `packed` are the top half of the float weight·r.
/// The low 16 bits are r² in steps of 1/1024.
struct ScaledCell {
  static constexpr float step = 1.0F / 1024;

  static std::uint32_t pack(float weight, float r_squared) {
    const float halfway_up = r_squared / step + 0.5F;
    return ((std::bit_cast<std::uint32_t>(weight) + 0x8000) & 0xFFFF0000) |
           static_cast<std::int32_t>(halfway_up);
  }

  std::uint32_t category;
  std::uint32_t packed;
};

/// `cells` has a row per feature.
Parts scaled_parts(const Ragged<ScaledCell>& cells, const std::vector<float>& levels,
                   std::vector<float> offsets, std::vector<float> biases);

/// Opens the classifier for parts made by either `scaled_parts` or `linear_parts`.
std::unique_ptr<Classifier> open_scaled(const Parts& parts);

}  // namespace fstore
