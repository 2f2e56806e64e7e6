#pragma once

#include <optional>
#include <vector>

#include "evaluate/significance.h"
#include "model/recipe.h"

namespace fstore {

enum class CurveTrend { rising, flat, unclear };

/// The 95% intervals of what a doubling of the training documents added to each F1.
struct CurveGain {
  Interval micro;
  Interval macro;

  /// `rising` if either F1 surely gained, and `flat` if both surely gained less than two points.
  CurveTrend trend() const;
};

struct CurvePoint {
  std::size_t documents;
  double micro_f1;
  double macro_f1;
  std::optional<CurveGain> gain;  // over the point before
};

/// Fits the recipe on all the training documents, on half of them, on a quarter, and so on, and
/// scores each fit on `scored`. Every size but the whole is drawn `repeats` times, stratified and
/// with copies together, and the median of each F1 is given. The points go from the smallest size
/// to the largest. Sizes that are too small to fit are left out.
std::vector<CurvePoint> learning_curve(const Recipe& recipe,
                                       const std::shared_ptr<Dataset>& training,
                                       const std::shared_ptr<Dataset>& scored,
                                       const Catalog& catalog, std::size_t points,
                                       std::size_t repeats, std::uint32_t seed);

}  // namespace fstore
