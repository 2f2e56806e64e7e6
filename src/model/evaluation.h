#pragma once

#include <string>

#include "evaluate/metrics.h"
#include "model/training.h"

namespace fstore {

/// How well a model labelled some documents.
struct Evaluation {
  std::string split;
  std::string basis = "model";  // or how the models that were scored in its place were fitted
  std::uint64_t data_digest = 0;
  std::size_t documents = 0;
  std::vector<std::int64_t> ids;
  Labels truth;  // with the model's categories first, and then any that it lacks
  std::int64_t unseen_labels = 0;
  Scores scores;
  Ragged<std::uint32_t> assigned;
  Metrics metrics;

  /// Sets the truth and the metrics, given the documents that `scores` and `assigned` are for.
  void measure(const Dataset& scored, std::vector<std::string> categories);
};

/// The labels that the model gives to a batch.
Ragged<std::uint32_t> assign_labels(const Model& model, Assign assign, const Scores& scores);

/// A single-label model is not scored on documents that have no label.
Evaluation evaluate_model(const Model& model, Assign assign, std::shared_ptr<Dataset> documents);

/// The figures of the rows that training held out, for when there is no test split.
Evaluation evaluate_held_out(Trained trained, Assign assign,
                             const std::shared_ptr<Dataset>& training);

/// A model that was fitted without some rows of a dataset, and its out-of-fold scores for them.
struct FoldFit {
  Indices rows;
  std::shared_ptr<Model> model;
  Indices positions;  // of the model's categories among the dataset's
  Scores scores;      // in the model's categories

  /// Copies the scores into a table with the rows and categories of the whole dataset.
  void copy_scores_to(Scores& pooled) const;
};

/// Trains a completed recipe once for each fold, on the other folds. The ascending rows
/// `distrusted` are scored, but never trained on.
void fit_folds(const Recipe& recipe, const std::shared_ptr<Dataset>& training,
               const Catalog& catalog, std::size_t folds, const Indices& distrusted,
               const std::function<void(FoldFit)>& visit);

/// The figures of the pooled out-of-fold scores.
Evaluation cross_validate(const Recipe& recipe, const std::shared_ptr<Dataset>& training,
                          const Catalog& catalog, std::size_t folds);

}  // namespace fstore
