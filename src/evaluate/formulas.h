#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/numbers.h"

// The small formulas behind every metric. A zero denominator gives 0.

namespace fstore {

constexpr double precision(double tp, double fp) { return ratio(tp, tp + fp); }
constexpr double recall(double tp, double fn) { return ratio(tp, tp + fn); }
constexpr double f1(double tp, double fp, double fn) { return ratio(2 * tp, 2 * tp + fp + fn); }
constexpr double harmonic_mean(double a, double b) { return ratio(2 * a * b, a + b); }

/// A label's score or probability, and whether the label is correct.
struct ScoredLabel {
  double score;
  bool right;
};

/// Precision at k, where k is the number of correct items. Ties go to the earlier item.
double breakeven(std::span<const ScoredLabel> items);

struct CalibrationBin {
  std::size_t count = 0;
  double probability = 0;  // the mean of those in the bin
  double precision = 0;    // the share of them that are right
};

/// Probabilities gathered in bins of equal width from 0 to 1.
std::vector<CalibrationBin> calibration_curve(std::span<const ScoredLabel> items, std::size_t bins);

/// The mean of |probability - precision| over the bins, weighted by their counts (Naeini, Cooper
/// and Hauskrecht, 2015).
double expected_calibration_error(std::span<const ScoredLabel> items, std::size_t bins = 15);

}  // namespace fstore
