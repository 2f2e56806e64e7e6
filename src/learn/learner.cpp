#include "learn/learner.h"

namespace fstore {

Scores Learner::score_held_out(const Examples& examples, const Fold& holdout,
                               Grid<float>& /*state*/) const {
  const std::size_t categories = examples.labels.categories.size();
  if (holdout.held_out.empty()) return {0, categories};
  return score_all(*open(fit(examples.select(holdout.kept))),
                   examples.matrix.select(holdout.held_out), categories);
}

Fit Learner::fit_with_holdout(const Examples& examples, const Fold& holdout) const {
  Grid<float> no_state;
  Scores held_out = score_held_out(examples, holdout, no_state);
  return {fit(examples), std::move(held_out)};
}

}  // namespace fstore
