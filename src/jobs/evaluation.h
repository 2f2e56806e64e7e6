#pragma once

#include <string>

#include "evaluate/metrics.h"
#include "jobs/verb.h"
#include "model/model.h"

namespace fstore {

namespace option {
constexpr Flag model{"model", "NAME", "The model to use", "default"};
constexpr Flag evaluated_split{"split", "NAME", "The split to score", "test"};
constexpr Flag folds{"folds", "K", "Cross-validate the model's recipe on the training split"};
}  // namespace option

/// How a model fared on some documents.
struct Evaluation {
  std::string split;
  std::string basis = "model";  // or how a stand-in for the model was fitted
  std::uint64_t data_digest = 0;
  std::vector<std::int64_t> ids;
  Labels truth;  // in the model's categories
  std::int64_t unseen_labels = 0;
  Scores scores;
  Ragged<std::uint32_t> assigned;
  Metrics metrics;

  /// Sets the truth, and then the metrics, from the documents that `scores` and `assigned` are of.
  void judge(const Dataset& documents, std::vector<std::string> categories);
};

/// The labels that the model gives, by its decision or, as `option::assign` says, in proportion.
Ragged<std::uint32_t> assign_labels(const Model& model, const Options& recipe,
                                    const Scores& scores);

/// Throws if the split has no label. A single-label model is not judged on documents with no label.
Evaluation evaluate_split(Session& session, const Model& model, const Options& recipe,
                          const std::string& split);

/// The split that `option::evaluated_split` names.
std::string split_to_evaluate(const Options& options);

/// A stored model on that split, with a note if it is stale or has learnt from the documents.
Evaluation score_split(Job& job, const std::string& name, const Options& recipe);

/// A model that was fitted without some rows of the training split.
struct FoldFit {
  Indices rows;
  std::shared_ptr<Model> model;
  Indices positions;  // of the model's categories among the split's
  Scores scores;      // of the rows, in the model's categories

  /// Into the rows and categories of the whole split.
  void copy_scores_to(Scores& pooled) const;
};

/// A model of the session's training documents, from completed options. It is good for scores and
/// labels, but may not be calibrated.
std::shared_ptr<Model> fit_recipe(Session& session, const Options& recipe);

/// Trains the recipe on all but one fold of the training split, for each fold, choosing feature
/// sets anew each time. The ascending rows `distrusted` are scored, but never trained on.
void fit_folds(Session& session, const Options& recipe, std::size_t folds,
               const Indices& distrusted, const std::function<void(FoldFit)>& visit);

/// Pools the scores of `fit_folds`.
Evaluation cross_validate(Session& session, const Options& recipe, std::size_t folds);

/// In place of any figures for that split.
void save_evaluation(Database db, std::int64_t model_id, const Evaluation& evaluation);

/// Whether the store has just these figures, and does not call them stale.
bool holds_evaluation(Database db, std::int64_t model_id, const Evaluation& evaluation);

/// In place of any predictions for those documents.
void save_predictions(Database db, std::int64_t model_id, const Model& model,
                      std::span<const std::int64_t> ids, const Scores& scores,
                      const Ragged<std::uint32_t>& assigned);

/// For a command that reads stored predictions: throws if one does not match its checksum.
void require_sound_predictions(Database db);

// The rows of the views `metrics` and `category_metrics`.
void send_metrics(const std::string& model, const Evaluation& evaluation, RowSink& rows);
void send_category_metrics(const std::string& model, const Evaluation& evaluation, RowSink& rows);

/// Tells the user of labels that the model could not have given, and of too few documents.
void note_caveats(const Job& job, const Evaluation& evaluation);

}  // namespace fstore
