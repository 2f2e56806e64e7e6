#pragma once

#include "evaluate/metrics.h"
#include "evaluate/significance.h"

namespace fstore {

/// Context for judging a set of metrics, computed from their counts alone.
struct Summary {
  /// The 95% Wilson interval, with tp + (fp + fn) / 2 trials, and at most one per document. For
  /// single-label data that is the usual interval of the accuracy. Copies of a text count as one.
  Interval micro_f1;

  // The baseline that predicts the most frequent category for every document.
  std::uint32_t commonest;
  double baseline_micro_f1;
  double baseline_macro_f1;

  std::uint32_t weakest;    // the category with the lowest F1, among those that have documents
  Indices never_predicted;  // categories that have documents but were never predicted
};

/// There must be at least one category.
Summary summarise(const Metrics& metrics, std::size_t documents);

}  // namespace fstore
