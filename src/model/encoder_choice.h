#pragma once

#include "model/recipe.h"

namespace fstore {

/// The source of the vectors that a recipe asks for, if any.
///
/// The encoder "english" stands for all-MiniLM-L6-v2, which is better at topics, or e5-small-v2,
/// which is better at sentiment but takes twice as long. The second is chosen only if it does
/// clearly better in cross-validation on a sample of the training documents.
std::optional<Embedder> choose_embedder(const Recipe& recipe,
                                        const std::shared_ptr<Dataset>& training,
                                        const Catalog& catalog);

}  // namespace fstore
