#pragma once

#include "model/model.h"
#include "model/recipe.h"

namespace fstore {

struct Trained {
  std::shared_ptr<Model> model;
  Indices held_out;  // the training rows that its thresholds and probabilities were fitted on
  Scores held_out_scores;
};

/// `unused` skips the held-out fit for calibration, unless the predicted labels depend on it.
enum class Probabilities { calibrated, unused };

/// One category is enough if some documents lack it, since they form the second class.
bool has_two_classes(const Labels& labels);

void require_two_categories(const Dataset& training);

/// Fits a completed recipe. Throws unless the documents have at least two classes and at least one
/// feature.
Trained train_model(const Recipe& recipe, const std::shared_ptr<Dataset>& labelled,
                    const Catalog& catalog,
                    Probabilities probabilities = Probabilities::calibrated);

}  // namespace fstore
