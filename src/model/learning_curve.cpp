#include "model/learning_curve.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/monitor.h"
#include "evaluate/folds.h"
#include "model/evaluation.h"
#include "model/too_little_data.h"

namespace fstore {

namespace {

/// One fit's score, and the labels that it gave, numbered as in the curve's own list of categories.
struct CurveDraw {
  std::size_t documents;
  Metrics metrics;
  Ragged<std::uint32_t> assigned;
};

/// The draws of one size that have the median of each F1.
struct MedianDraws {
  CurveDraw micro;
  CurveDraw macro;
};

CurveDraw median_draw(std::vector<CurveDraw>& draws, double Metrics::*figure) {
  std::ranges::stable_sort(draws, {}, [&](const CurveDraw& draw) { return draw.metrics.*figure; });
  return draws[draws.size() / 2];
}

/// The rows of a stratified half. A category's odd document goes to either half by chance.
Indices half_of(const Dataset& documents, std::uint64_t seed) {
  return stratified_folds(documents.labels, documents.text_hashes, 2, seed)[seed % 2];
}

bool is_enough_for_curve(const Dataset& documents) {
  constexpr std::size_t fewest = 10;
  return documents.rows() >= fewest && has_two_classes(documents.labels);
}

}  // namespace

CurveTrend CurveGain::trend() const {
  constexpr double small = 0.02;
  if (micro.high < small && macro.high < small) return CurveTrend::flat;
  return micro.low > 0 || macro.low > 0 ? CurveTrend::rising : CurveTrend::unclear;
}

std::vector<CurvePoint> learning_curve(const Recipe& recipe,
                                       const std::shared_ptr<Dataset>& training,
                                       const std::shared_ptr<Dataset>& scored,
                                       const Catalog& catalog, std::size_t points,
                                       std::size_t repeats, std::uint32_t seed) {
  require_two_categories(*training);
  // A part of multi-label data may be single-label, and must still be scored on the same documents.
  Indices rows = all_rows(scored->rows());
  if (training->labels.single())
    std::erase_if(rows, [&](std::uint32_t row) { return scored->labels.of_row[row].empty(); });
  const std::shared_ptr<Dataset> test = subset(scored, rows);
  std::set<std::string> names(training->labels.categories.begin(),
                              training->labels.categories.end());
  names.insert(test->labels.categories.begin(), test->labels.categories.end());
  const Labels truth = test->labels.restricted_to({names.begin(), names.end()});

  Progress progress("fitting the learning curve", 1 + (points - 1) * repeats);
  const auto fit_on = [&](const std::shared_ptr<Dataset>& part) {
    const Recipe whole = completed(recipe, *part, catalog);
    const std::shared_ptr<Model> model =
        train_model(whole, part, catalog, Probabilities::unused).model;
    Evaluation evaluation{.scores = model->score(*test)};
    evaluation.assigned = assign_labels(*model, whole.assign, evaluation.scores);
    evaluation.measure(*test, model->categories());
    progress.advance();
    const Labels given{evaluation.truth.categories, evaluation.assigned};
    return CurveDraw{part->rows(), evaluation.metrics,
                     given.restricted_to(truth.categories).of_row};
  };

  const CurveDraw of_all = fit_on(training);
  std::vector<MedianDraws> sizes{{of_all, of_all}};
  std::vector<std::shared_ptr<Dataset>> parts(repeats, training);
  for (std::uint64_t draw = std::uint64_t{seed} << 16; sizes.size() < points;) {
    std::vector<CurveDraw> draws;
    for (std::shared_ptr<Dataset>& part : parts) {
      part = subset(part, half_of(*part, draw++));
      if (!is_enough_for_curve(*part) || part->rows() >= sizes.back().micro.documents) break;
      try {
        draws.push_back(fit_on(part));
      } catch (const TooLittleData&) {
        break;
      }
    }
    if (draws.size() < repeats) break;
    sizes.push_back(
        {median_draw(draws, &Metrics::micro_f1), median_draw(draws, &Metrics::macro_f1)});
  }

  std::ranges::reverse(sizes);
  std::vector<CurvePoint> curve;
  curve.reserve(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto& [micro, macro] = sizes[i];
    curve.push_back({micro.documents, micro.metrics.micro_f1, macro.metrics.macro_f1});
    if (i == 0) continue;
    const MedianDraws& half = sizes[i - 1];
    curve.back().gain = CurveGain{
        test_f1_difference(micro.assigned, half.micro.assigned, truth, Average::micro, seed)
            .interval,
        test_f1_difference(macro.assigned, half.macro.assigned, truth, Average::macro, seed)
            .interval};
    // Where both fits give the same labels, the bootstrap sees no doubt. Yet a gain on this share
    // of the texts would miss all the scored ones one time in twenty (the rule of three).
    const double unseen = 1 - std::pow(0.05, 1.0 / test->rows());
    CurvePoint& point = curve.back();
    Interval& gain = point.gain->micro;
    gain.high = std::max(gain.high, point.micro_f1 - half.micro.metrics.micro_f1 + unseen);
  }
  return curve;
}

}  // namespace fstore
