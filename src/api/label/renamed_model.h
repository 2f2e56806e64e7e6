#pragma once

#include "model/evaluation.h"
#include "store/connection.h"

namespace fstore {

/// The present name of each of a stored model's categories, if `label --rename` has changed any
/// since the model was trained.
std::optional<std::vector<std::string>> renamed_categories(Connection& db,
                                                           const std::string& model);

/// A stored model's evaluation under the categories' present names. A merged category is
/// assigned if any of its parts was, and has the highest of their scores.
Evaluation after_renames(Connection& db, const std::string& model, Evaluation evaluation);

}  // namespace fstore
