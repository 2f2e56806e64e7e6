#pragma once

#include "model/recipe.h"
#include "store/store.h"

namespace fstore {

/// Chooses the recipe's encoder, and stores the vectors that training and testing will read. It
/// commits them as it goes, so the store's datasets must be loaded afterwards. Returns nullopt if
/// the recipe has no encoder.
std::optional<Embedder> prepare_vectors(Store& store, const Recipe& recipe, const Slice& slice,
                                        bool download);

}  // namespace fstore
