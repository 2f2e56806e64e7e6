#pragma once

#include <memory>
#include <vector>

#include "evaluate/metrics.h"
#include "model/training.h"

namespace fstore {

/// Scores many recipes on the same folds of the training documents. Each block is vectorised once
/// and cached, and each fit is warm-started from the best recipe so far. The idf uses no labels, so
/// all folds share it.
class Trials {
 public:
  /// A recipe's results on the folds tried so far.
  struct Trial {
    std::vector<Scores> scores;
    std::vector<Grid<float>> duals;
  };

  /// `start` supplies the seed and the setting for examples made from category names.
  Trials(const Recipe& start, const std::shared_ptr<Dataset>& training, const Catalog& catalog);

  /// Each fold holds out a quarter of the documents.
  std::size_t folds() const { return folds_.size(); }

  /// Fits and scores the trial's next fold, warm-started from `start`.
  void try_fold(const Recipe& recipe, const Trial& start, Trial& trial);

  /// Metrics over the first `folds` folds. Adjustments and thresholds are fitted as in `train`.
  Metrics measure(const Recipe& recipe, const Trial& trial, std::size_t folds) const;

 private:
  struct Counted {
    FeaturePlan plan;  // a plan of just this block, with weight 1
    std::size_t fold;  // the fold held out, if selecting the block's terms uses labels
    SparseMatrix matrix;
  };

  const SparseMatrix& matrix_of(const Block& block, const FeaturePlan& plan, std::size_t fold);
  SparseMatrix matrix_of(const FeaturePlan& plan, std::size_t fold);

  std::shared_ptr<Dataset> training_;
  Catalog catalog_;
  std::vector<Fold> folds_;
  std::vector<std::unique_ptr<Counted>> counted_;
};

}  // namespace fstore
