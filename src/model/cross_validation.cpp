#include "model/cross_validation.h"

#include <algorithm>

#include "base/monitor.h"

namespace fstore {

namespace {

std::vector<FoldPrediction> predictions_of(const FoldFit& fit, const Recipe& recipe,
                                           const Labels& truth) {
  const Ragged<std::uint32_t> labels = assign_labels(*fit.model, recipe.assign, fit.scores);
  std::vector<FoldPrediction> predictions;
  predictions.reserve(fit.rows.size());
  for (std::size_t i = 0; i < fit.rows.size(); ++i) {
    const Verdict best = fit.model->decision().verdicts(fit.scores, i, 1)[0];
    FoldPrediction own{fit.rows[i], fit.positions[best.category], best.score};
    if (recipe.labels_need_holdout()) own.probability = best.probability;
    for (const std::uint32_t label : labels[i]) own.assigned.push_back(fit.positions[label]);
    own.correct = std::ranges::is_permutation(own.assigned, truth.of_row[own.row]);
    predictions.push_back(std::move(own));
  }
  return predictions;
}

Ragged<std::uint32_t> labels_among(const std::vector<FoldPrediction>& predictions) {
  Ragged<std::uint32_t> labels;
  for (const FoldPrediction& prediction : predictions) labels.add_row(prediction.assigned);
  return labels;
}

}  // namespace

std::vector<double> CrossValidation::values(double Metrics::*figure) const {
  std::vector<double> all;
  all.reserve(folds.size());
  for (const FoldResult& fold : folds) all.push_back(fold.metrics.*figure);
  return all;
}

CrossValidation cross_validate(const Recipe& recipe, const std::shared_ptr<Dataset>& labelled,
                               const Catalog& catalog, const FoldPlan& plan) {
  const std::shared_ptr<Dataset> training = recipe.categories.added_to(labelled);
  constexpr double never = -1e9;  // the score of a category that a fold's training documents lack
  const Labels& truth = training->labels;
  CrossValidation result{
      plan, {fmt::format("cv{}", plan.folds), "cross-validation on the training split"}};
  Progress progress("cross-validating", plan.folds * plan.repeats);
  for (std::uint32_t repeat = 0; repeat < plan.repeats; ++repeat) {
    Scores scores(training->rows(), truth.categories.size(), never);
    std::vector<FoldPrediction> by_row(training->rows());
    std::int64_t number = 0;
    const auto measure = [&](const FoldFit& fit) {
      fit.copy_scores_to(scores);
      std::vector<FoldPrediction> predictions = predictions_of(fit, recipe, truth);
      for (const FoldPrediction& prediction : predictions) by_row[prediction.row] = prediction;
      Metrics metrics =
          evaluate(scores.select(fit.rows), labels_among(predictions), truth.select(fit.rows));
      metrics.categories = {};
      result.folds.push_back({repeat + 1, ++number, std::ssize(by_row) - std::ssize(fit.rows),
                              std::move(metrics), std::move(predictions)});
      progress.advance();
    };
    fit_folds(recipe, training, catalog, plan.folds, {}, measure, plan.seed + repeat);
    if (repeat != 0) continue;
    result.pooled.scores = std::move(scores);
    result.pooled.assigned = labels_among(by_row);
    result.pooled.measure(*training, truth.categories);
  }
  return result;
}

std::optional<TTest> test_folds(const CrossValidation& x, const CrossValidation& y,
                                double Metrics::*figure) {
  return paired_t_test(x.values(figure), y.values(figure), 1.0 / (x.plan.folds - 1));
}

}  // namespace fstore
