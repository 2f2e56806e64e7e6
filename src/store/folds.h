#pragma once

#include "model/cross_validation.h"
#include "store/connection.h"

// The tables `fold_evaluations`, `fold_spreads` and `fold_documents`.

namespace fstore {

/// Replaces the model's cross-validation with that number of folds, pooled figures included.
void save_cross_validation(Connection& db, std::int64_t model_id, const CrossValidation& result,
                           bool with_predictions);

/// Whether the store already has exactly these figures, and they are not marked stale.
bool holds_cross_validation(Connection& db, std::int64_t model_id, const CrossValidation& result);

/// The number of repeats behind a row of `metrics`. It is 0 if no folds are stored for it.
std::size_t stored_repeats(Connection& db, std::string_view model, std::string_view split);

/// With the names and in the order of the view `fold_metrics`, from `repeat` to the last metric.
Table fold_table(const CrossValidation& result);

}  // namespace fstore
