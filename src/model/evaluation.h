#pragma once

#include <string>

#include "evaluate/metrics.h"
#include "model/training.h"

namespace fstore {

/// How well a model labelled some documents.
struct Evaluation {
  std::string split;
  std::string basis = "model";  // otherwise, describes the held-out fits that were scored
  std::uint64_t data_digest = 0;
  std::size_t documents = 0;
  std::vector<std::int64_t> ids;
  std::vector<std::uint64_t> text_hashes;  // equal for copies
  Labels truth;  // the model's categories come first, then any unseen in training
  std::int64_t unseen_labels = 0;
  Scores scores;
  Ragged<std::uint32_t> assigned;
  Metrics metrics;

  /// Sets the truth and the metrics, given the documents that `scores` and `assigned` are for.
  void measure(const Dataset& scored, std::vector<std::string> categories);

  /// The metrics of some of the documents.
  Metrics metrics_of(const Indices& rows) const;
};

/// The labels that the model gives to a batch.
Ragged<std::uint32_t> assign_labels(const Model& model, Assign assign, const Scores& scores);

/// Leaves out the documents that have no label, unless the model is multi-label.
std::shared_ptr<Dataset> documents_with_truth(const Model& model,
                                              std::shared_ptr<Dataset> documents);

/// A single-label model is not scored on documents that have no label.
Evaluation evaluate_model(const Model& model, Assign assign, std::shared_ptr<Dataset> documents);

/// Evaluates on the rows that training held out. Used when there is no test split.
Evaluation evaluate_held_out(Trained trained, Assign assign,
                             const std::shared_ptr<Dataset>& training);

/// A model that was fitted without some rows of a dataset, and its out-of-fold scores for them.
struct FoldFit {
  Indices rows;
  std::shared_ptr<Model> model;
  Indices positions;  // each model category's index among the dataset's categories
  Scores scores;      // one column per category of the model

  /// Copies the scores into a table with the rows and categories of the whole dataset.
  void copy_scores_to(Scores& pooled) const;
};

/// Fits a completed recipe once per fold, on the other folds. The rows in `distrusted`, which must
/// be ascending, are scored but never trained on. The folds are dealt with the recipe's seed,
/// unless another is given.
void fit_folds(const Recipe& recipe, const std::shared_ptr<Dataset>& training,
               const Catalog& catalog, std::size_t folds, const Indices& distrusted,
               const std::function<void(FoldFit)>& visit, std::optional<std::uint32_t> seed = {});

}  // namespace fstore
