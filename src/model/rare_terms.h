#pragma once

#include "model/model.h"

namespace fstore {

/// The features that occur in fewer than two distinct texts of `documents`. Such a term may reveal
/// one person's text, or a removed text. Terms of the categories' names and descriptions are
/// exempt.
Indices features_of_single_texts(const Model& model, const std::shared_ptr<Dataset>& documents,
                                 const StringMap& descriptions);

}  // namespace fstore
