#pragma once

#include <memory>
#include <vector>

#include "evaluate/metrics.h"
#include "model/training.h"

namespace fstore {

/// Scores many recipes for a model on the same folds of the training documents.
/// Each block is counted once, however many recipes have it, and each fit starts from the last one
/// that was kept. The idf, which uses no labels, is shared by all folds.
class Trials {
 public:
  /// A recipe's results on the folds tried so far.
  struct Trial {
    std::vector<Scores> scores;
    std::vector<Grid<float>> duals;
  };

  /// `start` gives the seed and the name examples.
  Trials(const Recipe& start, const std::shared_ptr<Dataset>& training, const Catalog& catalog);

  /// A quarter of the documents each.
  std::size_t folds() const { return folds_.size(); }

  /// Adds the next fold to the trial.
  void try_fold(const Recipe& recipe, const Trial& start, Trial& trial);

  /// Over the trial's first `folds`, with adjustments and decisions fitted as `train` fits them.
  Metrics measure(const Recipe& recipe, const Trial& trial, std::size_t folds) const;

 private:
  struct Counted {
    FeaturePlan plan;  // of the one block, unweighted
    std::size_t fold;  // that it was chosen without, if its terms depend on labels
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
