#pragma once

#include "model/recipe.h"

namespace fstore {

struct TuneOptions {
  bool tune = false;
  std::optional<std::size_t> budget;  // the most recipes to try; 16 if unset

  OptionList options();
};

/// One recipe that the search tried, with its metrics on held-out folds.
struct Candidate {
  std::string change;
  std::size_t folds;
  double micro_f1;
  double macro_f1;
  bool kept;
};

struct Tuned {
  Recipe recipe;  // with every default filled in
  std::vector<Candidate> search;
};

/// Fills in the recipe's defaults. With `tune`, a greedy search then tries one change at a time,
/// and keeps those that do better on held-out folds. Fields that the caller set are not changed.
Tuned choose_recipe(const Recipe& recipe, const TuneOptions& options,
                    const std::shared_ptr<Dataset>& training, const Catalog& catalog);

}  // namespace fstore
