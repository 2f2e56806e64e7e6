#pragma once

#include "evaluate/significance.h"
#include "model/evaluation.h"

namespace fstore {

/// Repeat r, from 0, deals its folds with the seed `seed` + r.
struct FoldPlan {
  std::size_t folds = 5;
  std::size_t repeats = 1;
  std::uint32_t seed = 0;
};

/// What a fit that did not see a document made of it.
struct FoldPrediction {
  std::uint32_t row;
  std::uint32_t best;  // like `assigned`, among the categories of the whole dataset
  double score;
  std::optional<double> probability;  // unset if the recipe's fits are not calibrated
  Indices assigned;
  bool correct;
};

struct FoldResult {
  std::int64_t repeat;  // both from 1
  std::int64_t fold;
  std::int64_t training_documents;
  Metrics metrics;  // without the categories' own
  std::vector<FoldPrediction> predictions;
};

struct CrossValidation {
  FoldPlan plan;
  Evaluation pooled;  // of the first repeat's out-of-fold predictions
  std::vector<FoldResult> folds;

  /// A figure's value in every fold of every repeat.
  std::vector<double> values(double Metrics::*figure) const;
};

/// Cross-validates a completed recipe. The folds depend on the documents and the plan alone.
CrossValidation cross_validate(const Recipe& recipe, const std::shared_ptr<Dataset>& labelled,
                               const Catalog& catalog, const FoldPlan& plan);

/// The corrected resampled t-test that `x` scores higher than `y`, which must have the same folds.
std::optional<TTest> test_folds(const CrossValidation& x, const CrossValidation& y,
                                double Metrics::*figure);

}  // namespace fstore
