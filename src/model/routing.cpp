#include "model/routing.h"

#include "model/labeller.h"

namespace fstore {

std::vector<Routing> route(const Model& model, const Evaluation& evaluation,
                           std::span<const double> precisions) {
  // A precision only withholds labels, so the probabilities are worked out once for all of them.
  const std::vector<Prediction> predictions =
      Labeller(model, {.min_probability = 0}).label(evaluation.scores);
  std::vector<Routing> routings;
  routings.reserve(precisions.size());
  for (const double precision : precisions) {
    const Abstention rule{.precision = precision};
    Routing routing{precision};
    for (std::size_t row = 0; row < predictions.size(); ++row) {
      const std::size_t before = routing.labels;
      for (const Verdict& verdict : predictions[row]) {
        if (!rule.allows(model.decision(), verdict)) continue;
        ++routing.labels;
        if (evaluation.truth.has(row, verdict.category)) ++routing.right;
      }
      if (routing.labels != before) ++routing.documents;
    }
    routings.push_back(routing);
  }
  return routings;
}

}  // namespace fstore
