#include "evaluate/metrics.h"

#include <doctest/doctest.h>

#include <cmath>

#include "base/random.h"
#include "evaluate/formulas.h"
#include "evaluate/ranking.h"
#include "support/labels.h"

using namespace fstore;
using doctest::Approx;

TEST_CASE("the best positions are those of a stable sort") {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> scores(random.below(30));
    for (double& score : scores) score = random.below(6);
    Indices sorted = all_rows(scores.size());
    std::ranges::stable_sort(sorted, [&](auto a, auto b) { return scores[a] > scores[b]; });
    const std::size_t count = random.below(35);
    sorted.resize(std::min(count, sorted.size()));
    CHECK(best_positions(scores, count) == sorted);
  }
  CHECK(best_positions(std::vector{std::nan(""), -1.0, 2.0}, 3) == Indices{2, 1, 0});
  CHECK(best_positions(std::vector{std::nan(""), -1.0, std::nan(""), -3.0}, 2) == Indices{1, 3});
}

TEST_CASE("break-even gives ties to the earlier document") {
  CHECK(breakeven(std::vector<ScoredLabel>{{1, false}, {1, true}, {2, true}}) == 0.5);
  CHECK(breakeven(std::vector<ScoredLabel>{{1, true}, {1, false}, {2, true}}) == 1);
  CHECK(breakeven(std::vector<ScoredLabel>{{1, false}}) == 0);
}

TEST_CASE("calibration error weighs each bin by its count") {
  const std::vector<ScoredLabel> items{{1, true}, {0.8, false}, {0.9, true}, {0.2, false}};
  CHECK(expected_calibration_error(items, 2) == Approx(0.75 * (0.9 - 2.0 / 3) + 0.25 * 0.2));
  CHECK(expected_calibration_error({}) == 0);
}

TEST_CASE("the metrics of a worked example") {
  // Category 2 is only predicted, and category 3 is neither predicted nor true.
  const Labels truth = make_labels(4, {{0}, {0, 1}, {1}, {}});
  const Labels assigned = make_labels(4, {{0}, {0}, {2, 0}, {}});
  const Scores scores = make_scores({{9, 0, 1, 2}, {5, 4, 0, 0}, {6, 3, 7, 4}, {0, 1, 0, 0}});
  const Metrics metrics = evaluate(scores, assigned.of_row, truth);
  CHECK(metrics.categories[0].tp == 2);
  CHECK(metrics.categories[0].fp == 1);
  CHECK(metrics.categories[1].fn == 2);
  CHECK(metrics.micro_precision == 0.5);
  CHECK(metrics.micro_recall == 0.5);
  CHECK(metrics.micro_f1 == 0.5);
  CHECK(metrics.macro_precision == Approx(2.0 / 9));
  CHECK(metrics.macro_recall == Approx(1.0 / 3));
  CHECK(metrics.macro_f1 == Approx(0.8 / 3));
  CHECK(metrics.macro_f1_present == Approx(0.4));
  CHECK(metrics.micro_breakeven == 0.75);
  CHECK(metrics.macro_breakeven == 0.75);
  CHECK(metrics.accuracy == 0.5);
  CHECK(metrics.precision_at_1 == Approx(2.0 / 3));
  CHECK(metrics.precision_at_3 == Approx(3.0 / 9));
  CHECK(metrics.precision_at_5 == Approx(4.0 / 12));
}

TEST_CASE("the papers' macro-F1 averages precision and recall first") {
  const Metrics metrics = evaluate(Scores(3, 2), make_labels(2, {{0}, {0}, {1}}).of_row,
                                   make_labels(2, {{0}, {1}, {1}}));
  CHECK(metrics.macro_f1 == Approx(2.0 / 3));
  CHECK(metrics.paper_macro_f1 == Approx(0.75));
}

TEST_CASE("no documents give zeros") {
  const Metrics metrics = evaluate(Scores(0, 2), {}, make_labels(2, {}));
  CHECK(metrics.micro_f1 == 0);
  CHECK(metrics.macro_f1 == 0);
  CHECK(metrics.precision_at_1 == 0);
}
