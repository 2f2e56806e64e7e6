#pragma once

#include <memory>
#include <vector>

#include "base/labels.h"
#include "learn/classifier.h"

// Weighs several classifiers by their held-out scores, so that the weighted sum makes the true
// labels most likely under a softmax. In single-label data a document's label competes with every
// other category. In multi-label data each true label competes with a score of 0, and 0 competes
// with the false labels.

namespace fstore {

struct Stacking {
  std::vector<double> weights;  // none is negative
  std::vector<double> losses;   // each row's negative log likelihood
};

/// Each weight has a normal prior with the mean `expected` and the deviation `deviation`, which
/// decides the result if there are few rows.
Stacking stack(std::span<const Scores> members, const Labels& truth, bool single_label,
               const std::vector<double>& expected, double deviation);

/// The classifier with its scores, weights and explanations multiplied by `weight`.
std::unique_ptr<Classifier> weighted(std::unique_ptr<Classifier> classifier, double weight);

}  // namespace fstore
