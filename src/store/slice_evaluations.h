#pragma once

#include "evaluate/summary.h"
#include "model/evaluation.h"
#include "store/connection.h"
#include "store/slice.h"

// The table `slice_evaluations`.

namespace fstore {

/// A model's figures on the scored documents that share a value.
struct GroupFigures {
  std::optional<std::string> value;  // unset for the documents that have none
  std::size_t documents;
  double micro_f1;
  Interval interval;         // 95%, of `micro_f1`
  double baseline_micro_f1;  // of always guessing the group's commonest category
  double macro_f1;
  double accuracy;

  static GroupFigures of(std::optional<std::string> value, const Metrics& metrics,
                         std::size_t documents);
};

/// One use of eval that was not simply on a split of the model's own slice.
struct SliceEvaluation {
  std::string model;
  std::string split;
  Slice slice;
  std::optional<std::string> grouped_by;
  std::vector<GroupFigures> groups;  // just one, with no value, if `grouped_by` is unset

  /// With the names and in the order of the view `slice_metrics`, from `value` to `accuracy`.
  Table table() const;
};

/// Replaces the figures that have the same model, split, slice and grouping.
void save_slice_evaluation(Connection& db, const SliceEvaluation& evaluation);

/// Those of a model that are not stale.
std::vector<SliceEvaluation> current_slice_evaluations(Connection& db, const std::string& model);

/// The step of `refresh` that deletes figures by group once a document is deleted, because a
/// group's value, such as a customer's name, may have been in that document alone.
void delete_groups_of_deleted_documents(Connection& db);

}  // namespace fstore
