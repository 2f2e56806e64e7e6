#pragma once

#include "api/select.h"
#include "api/train.h"
#include "store/runs.h"

// The options that make a stored feature set or model again. The categories that they name follow
// the renames, and the undoing of renames, since the run.

namespace fstore {

/// `options` are the run's own, or those that an experiment asked for.
StringMap with_present_names(Connection& db, const Run& run, StringMap options);

ModelRun options_to_refit(Connection& db, const std::string& model);
SelectOptions options_to_reselect(Connection& db, const std::string& feature_set);

/// Takes the names in a file of categories to the present ones, as for a file of labels.
void follow_renames(Connection& db, CategoryList& list);

/// Marks the runs whose options name a renamed category. It may have no document, and then no
/// change of labels has marked them.
void mark_renamed_runs_stale(Connection& db);

}  // namespace fstore
