#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "base/error.h"

namespace fstore {

/// The cosine of the angle between two vectors, or none if either is all zeros.
inline std::optional<double> cosine_similarity(std::span<const float> left,
                                               std::span<const float> right) {
  if (left.size() != right.size()) {
    fail("the vectors have different lengths, {} and {}; compare vectors of the same encoder",
         left.size(), right.size());
  }
  double product = 0, left_squares = 0, right_squares = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const double x = left[i], y = right[i];
    product += x * y;
    left_squares += x * x;
    right_squares += y * y;
  }
  if (left_squares == 0 || right_squares == 0) return std::nullopt;
  return std::clamp(product / std::sqrt(left_squares * right_squares), -1.0, 1.0);
}

}  // namespace fstore
