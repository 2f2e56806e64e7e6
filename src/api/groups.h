#pragma once

#include "api/evaluate.h"
#include "store/slice_evaluations.h"

namespace fstore {

/// Divides an evaluation's documents by their value in a column or an SQL expression, which is read
/// as a target is. A document with several values counts in each of their groups. The groups are in
/// order of value, numbers by size, and the one for no value is last. The evaluation must have its
/// scores, so it cannot come from `load_evaluation`.
std::vector<GroupFigures> figures_by_group(Connection& db, const Evaluation& evaluation,
                                           const std::string& column);

/// Like `evaluate`, but gives the figures for each value of `options.group`, which must be set.
/// Saves them for the view `slice_metrics` if possible.
SliceEvaluation evaluate_groups(Store& store, const EvaluateOptions& options);

}  // namespace fstore
