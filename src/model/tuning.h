#pragma once

#include "model/recipe.h"

namespace fstore {

struct TuneOptions {
  bool tune = false;
  std::optional<std::size_t> budget;  // the most recipes to try; 16 if unset

  OptionList options();
};

/// One recipe that the search tried, with its figures on held-out folds.
struct Candidate {
  std::string change;
  std::size_t folds;
  double micro_f1;
  double macro_f1;
  bool kept;
};

struct Tuned {
  Recipe recipe;  // completed
  std::vector<Candidate> search;
};

/// Completes the recipe. With `tune`, it then tries one change after another, and keeps those that
/// do better on held-out folds. Fields that the caller has set stay as they are.
Tuned choose_recipe(const Recipe& recipe, const TuneOptions& options,
                    const std::shared_ptr<Dataset>& training, const Catalog& catalog);

}  // namespace fstore
