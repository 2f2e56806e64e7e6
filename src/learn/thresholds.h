#pragma once

#include <limits>

#include "base/grid.h"
#include "base/labels.h"

namespace fstore {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A label is assigned when its score is above its threshold.
struct Thresholds {
  static constexpr std::string_view element_type = "d";

  double best;  // for a document's best label; never above `others`
  double others;
};

/// The k-th highest score, where k is twice the number of true labels plus the number of documents.
/// Labels below this floor are rarely worth assigning, so fits can skip or subsample them.
double top_k_floor(const Scores& scores, const Labels& truth);

/// The thresholds that maximise micro-F1 on these documents, each halfway between two scores. If no
/// second label is worth assigning in this data, `others` is at least `natural_threshold`.
Thresholds fit_thresholds(const Scores& scores, const Labels& truth, double floor,
                          double natural_threshold);

}  // namespace fstore
