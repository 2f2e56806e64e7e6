#pragma once

#include "model/recipe.h"
#include "store/store.h"

namespace fstore {

/// What a recipe may use of a store: its analyses, feature sets and encoders, and the unlabelled
/// documents of the slice in force. Nothing is downloaded.
Catalog stored_catalog(Store& store);

/// The same for cross-validation, in which each fold selects its feature sets again.
Catalog fold_catalog(Store& store);

}  // namespace fstore
