#pragma once

#include "features/blocks.h"
#include "model/model.h"
#include "text/dataset.h"

namespace fstore {

/// All that decides a model, besides its training documents.
struct Recipe {
  FeaturePlan features;
  Options learner;             // `option::learner`, its own options, and the seed
  bool fit_thresholds = true;  // without, the learner's natural cut is used
  bool hold_out = true;        // without, no second fit is made, so nothing is fitted to its scores
};

struct Trained {
  std::shared_ptr<Model> model;
  Indices held_out;
  Scores held_out_scores;
};

/// About a quarter of the rows are held out, by a hash of their text so that copies stay together.
Holdout choose_holdout(const Dataset& training, std::uint64_t seed);

void require_two_categories(const Dataset& training);

/// Throws unless the documents have two categories to tell apart and a feature to do it with.
Trained train_model(const Recipe& recipe, Dataset& training);

}  // namespace fstore
