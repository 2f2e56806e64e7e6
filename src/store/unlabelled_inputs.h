#pragma once

#include "model/model.h"
#include "store/runs.h"

// A model that learnt from unlabelled documents goes stale when one of them is edited, labelled or
// removed. New unlabelled documents arrive all the time, and do not make it stale.

namespace fstore {

/// The kind of a run's input whose name is a digest of those documents.
inline const std::string unlabelled_input_kind = "unlabelled texts";

/// Empty if the model learnt from no unlabelled document.
std::optional<RunInput> unlabelled_input(Connection& db, const Model& model);

void mark_users_of_unlabelled_stale(Connection& db);

}  // namespace fstore
