#pragma once

#include "model/labeller.h"
#include "model/tuning.h"

// Fitting and predicting on texts in memory, without a store.

namespace fstore {

struct FitOptions {
  Recipe recipe;
  TuneOptions tuning;
  AnalysisOptions analysis;  // the analysis that the recipe calls `default`

  // These three have no form as text.
  std::span<const Text> unlabelled;  // an encoder may learn from these too
  Embedder::Function embed;          // gives vectors in place of an encoder
  bool download = false;             // whether the recipe's encoder may be downloaded

  OptionList options() { return tuning.options() + recipe.options() + analysis.options(); }
};

/// Fits the same model as `fstore train` would with these texts as the training split.
std::shared_ptr<Model> fit(std::span<const Text> texts, Labels labels,
                           const FitOptions& options = {});

std::vector<Prediction> predict(const Model& model, std::span<const Text> texts,
                                const LabelOptions& options = {});

}  // namespace fstore
