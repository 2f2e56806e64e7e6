#pragma once

#include <span>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"
#include "base/options.h"
#include "features/parts.h"
#include "learn/classifier.h"

// Corrections to a model's scores, fitted on held-out ones:
//   score[c] += offset[c] + Σ influence[k][c]·evidence(score[k])

namespace fstore {

struct AdjustmentOptions {
  std::optional<bool> thresholds_by_category;
  bool second_stage = false;

  OptionList options();
  bool any() const { return second_stage || thresholds_by_category == true; }
};

class Adjustment {
 public:
  /// If `parts` holds no adjustment, scores are left unchanged.
  explicit Adjustment(const Parts& parts);

  void apply(std::span<double> scores) const;

  /// The part of `apply` that is the same for every document.
  void add_offsets(std::span<double> scores) const;

  /// What `apply` adds to one category, given the scores before it.
  std::vector<Reason> explain(std::span<const double> scores, std::uint32_t category) const;

 private:
  Array<float> offsets_;
  Array<float> influences_;
};

/// Fits the adjustments that the options request and, for single-label data, the shifts of rare
/// categories. Also adjusts `held_out`, so that thresholds and calibration can be fitted on it. The
/// requested adjustments are cross-fitted: each row is adjusted by a fit on the other half.
Parts fit_adjustment(const AdjustmentOptions& options, Scores& held_out, const Labels& truth,
                     std::span<const double> rarities = {});

}  // namespace fstore
