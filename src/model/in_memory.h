#pragma once

#include "model/labeller.h"
#include "model/tuning.h"

// Models of texts that are in memory. Nothing here needs a store.

namespace fstore {

struct FitOptions {
  Recipe recipe;
  TuneOptions tuning;
  AnalysisOptions analysis;  // the one that the recipe calls `default`

  OptionList options() { return tuning.options() + recipe.options() + analysis.options(); }
};

/// Gives the model that `train` gives for a store with these texts as its training split.
std::shared_ptr<Model> fit(std::span<const Text> texts, Labels labels,
                           const FitOptions& options = {});

std::vector<Prediction> predict(const Model& model, std::span<const Text> texts,
                                const LabelOptions& options = {});

}  // namespace fstore
