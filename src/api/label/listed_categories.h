#pragma once

#include "api/train.h"
#include "store/categories.h"

// The categories that a model was given with --categories. They may have no labelled document.

namespace fstore {

/// The options to refit the model with, if there is such a model and it predicts the store's
/// labels. Otherwise the default options. `default` is used if no model is named.
Recipe recipe_for_labels(Connection& db, const std::optional<std::string>& model);

/// The categories of the store's labels, and those that this recipe lists.
CategoryNames known_categories(Connection& db, const Recipe& recipe);

}  // namespace fstore
