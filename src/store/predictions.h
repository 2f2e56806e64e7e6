#pragma once

#include "model/model.h"
#include "store/connection.h"

// The table `packed_predictions`.

namespace fstore {

/// Replaces any predictions that the model has for these documents.
void save_predictions(Connection& db, std::int64_t model_id, const Model& model,
                      std::span<const std::int64_t> ids, const Scores& scores,
                      const Ragged<std::uint32_t>& assigned);

/// Deletes the predictions for documents whose text has been edited since the last refresh.
void delete_outdated_predictions(Connection& db);

}  // namespace fstore
