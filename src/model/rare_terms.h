#pragma once

#include "model/model.h"

namespace fstore {

/// The model's features that fewer than two distinct texts among the documents have. Such a term
/// may give away one person's text, or one that has been removed. A category's name is no secret.
Indices features_of_single_texts(const Model& model, const std::shared_ptr<Dataset>& documents);

}  // namespace fstore
