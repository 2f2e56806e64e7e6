#pragma once

#include "model/recipe.h"
#include "store/store.h"

// What training with an encoder needs from a store.

namespace fstore {

/// The unlabelled documents of the slice in force, except for those that a file put in the test
/// split, and copies of a text in another split.
std::shared_ptr<Dataset> unlabelled_for_training(Session& session);

/// Opens an encoder that a recipe names. If the name no longer leads to one, the error says how to
/// get it back. Throws if the store's vectors under that name are from other files.
Encoder open_for_store(Store& store, const std::string& name, bool download);

/// Chooses the recipe's encoder, and stores the vectors that training and testing will read. It
/// commits them as it goes, so the store's datasets must be loaded afterwards. Returns nullopt if
/// the recipe has no encoder.
std::optional<Embedder> prepare_vectors(Store& store, const Recipe& recipe, const Slice& slice,
                                        bool download);

}  // namespace fstore
