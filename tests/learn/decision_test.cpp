#include "learn/decision.h"

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/random.h"
#include "evaluate/formulas.h"
#include "evaluate/metrics.h"
#include "support/labels.h"

using namespace fstore;
using doctest::Approx;

namespace {

struct Scored {
  Scores scores;
  Labels truth;
};

/// Bell-shaped noise around -1, or around 0.5 for a document's own labels.
Scored noisy_scores(std::size_t rows, std::size_t categories, bool single, std::uint64_t seed) {
  Random random(seed);
  Scored data{Scores(rows, categories), make_labels(categories, {})};
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t only = random.below(categories);
    for (std::uint32_t category = 0; category < categories; ++category) {
      const bool has = single ? category == only : random.fraction() < 1.3 / categories;
      if (has) data.truth.of_row.items.push_back(category);
      double noise = -2;
      for (int i = 0; i < 4; ++i) noise += random.fraction();
      data.scores[row][category] = (has ? 0.5 : -1) + noise;
    }
    data.truth.of_row.end_row();
  }
  return data;
}

Decision fit(const Scored& data, double natural_threshold = 0) {
  return Decision(fit_decision(data.scores, data.truth, data.truth, natural_threshold));
}

double micro_f1_at(const Scored& data, Thresholds thresholds) {
  double right = 0;
  double all = 0;
  for (std::size_t row = 0; row < data.truth.rows(); ++row) {
    const auto own = data.scores[row];
    const std::size_t best = std::ranges::max_element(own) - own.begin();
    for (std::uint32_t category = 0; category < own.size(); ++category) {
      if (own[category] <= (category == best ? thresholds.best : thresholds.others)) continue;
      ++all;
      right += data.truth.has(row, category);
    }
  }
  return 2 * right / (all + data.truth.of_row.items.size());
}

}  // namespace

TEST_CASE("a low threshold does not give a document every label that nothing speaks for") {
  const Labels training = make_labels(4, {{0, 1}, {2}, {3}, {}});
  const Decision decision(fit_decision(Scores(0, 4), make_labels(4, {}), training, -1));
  const auto assigned = [&](std::vector<double> scores) { return decision.assigned(scores); };
  CHECK(assigned({-0.3, 0.1, -0.3, -0.1}) == Indices{1, 3});
  CHECK(assigned({0, 0, 0, 0}).empty());
  CHECK(assigned({2, 2, 2, 2}).size() == 4);
}

TEST_CASE("no other pair of thresholds has a higher held-out micro-F1, even among tied scores") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Scored data = noisy_scores(40, 6, false, seed);
    for (double& score : data.scores.cells()) score = std::round(score * 4);
    double best = 0;
    for (int others = -8; others < 10; ++others) {
      for (int first = -12; first <= others; ++first) {
        best = std::max(best, micro_f1_at(data, {first + 0.5, others + 0.5}));
      }
    }
    CHECK(evaluate(data.scores, fit(data).assign_all(data.scores), data.truth).micro_f1 ==
          Approx(best));
  }
}

TEST_CASE("probabilities are calibrated on fresh documents") {
  for (const bool single : {true, false}) {
    const Decision decision = fit(noisy_scores(2000, 8, single, 1));
    const Scored fresh = noisy_scores(3000, 8, single, 2);
    std::vector<ScoredLabel> tops;
    for (std::size_t row = 0; row < fresh.truth.rows(); ++row) {
      const Verdict top = decision.verdicts(fresh.scores, row, 1)[0];
      tops.push_back({top.probability, fresh.truth.has(row, top.category)});
    }
    CHECK(decision.single_label() == single);
    CHECK(expected_calibration_error(tops, 10) < 0.03);
  }
}

TEST_CASE("single-label verdicts assign the best and add up to 1") {
  const Decision decision = fit(noisy_scores(100, 3, true, 1));
  const Scores scores = make_scores({{-3.0, -2.0, -2.5}});
  CHECK(decision.assigned(scores[0]) == Indices{1});
  CHECK(decision.verdicts(scores, 0).size() == 1);
  const auto all = decision.verdicts(scores, 0, 9);
  REQUIRE(all.size() == 3);
  CHECK(all[0].assigned);
  CHECK_FALSE(all[1].assigned);
  CHECK(all[1].category == 2);
  CHECK(all[1].score == -2.5);
  CHECK(all[0].probability >= all[1].probability);
  CHECK(all[0].probability + all[1].probability + all[2].probability == Approx(1));
}

TEST_CASE("verdicts carry the same probabilities, which fall with the score") {
  for (const bool single : {true, false}) {
    const Scored data = noisy_scores(60, 6, single, 5);
    const Decision decision = fit(data);
    for (std::size_t row = 0; row < data.truth.rows(); ++row) {
      std::vector<double> all(6);
      decision.probabilities(data.scores, row, all);
      const auto verdicts = decision.verdicts(data.scores, row, row % 7);
      CHECK(std::ranges::is_sorted(verdicts, std::greater(), &Verdict::probability));
      for (const Verdict& verdict : verdicts) CHECK(verdict.probability == all[verdict.category]);
      if (single) CHECK(std::accumulate(all.begin(), all.end(), 0.0) == Approx(1));
    }
  }
}

TEST_CASE("the scale of a learner's scores changes no label or probability") {
  const Scored data = noisy_scores(300, 5, false, 3);
  Scored stretched = data;
  for (double& score : stretched.scores.cells()) score = 500 * score + 70;
  const Decision plain = fit(data);
  const Decision other = fit(stretched, 70);
  CHECK(plain.assign_all(data.scores) == other.assign_all(stretched.scores));
  CHECK(plain.verdicts(data.scores, 0, 1)[0].probability ==
        Approx(other.verdicts(stretched.scores, 0, 1)[0].probability));
}

TEST_CASE("with nothing held out, the natural threshold decides") {
  const auto decide = [](const LabelLists& training) {
    return Decision(fit_decision(Scores(0, 2), make_labels(2, {}), make_labels(2, training), 0.5));
  };
  const Decision sometimes_none = decide({{0}, {0, 1}, {}});
  CHECK(sometimes_none.assigned(std::vector{0.6, 0.9}) == Indices{1, 0});
  CHECK(sometimes_none.assigned(std::vector{0.4, 0.1}).empty());
  CHECK(sometimes_none.verdicts(make_scores({{0.5, 0.5}}), 0, 1)[0].probability == Approx(0.5));
  CHECK_FALSE(sometimes_none.can_reach(0.1));
  CHECK(decide({{0}, {0, 1}}).assigned(std::vector{0.4, 0.1}) == Indices{0});
}

TEST_CASE("a second label needs the natural threshold if none was held out") {
  const Scores scores = make_scores(std::vector<std::vector<double>>(12, {1, -1}));
  const Decision decision(
      fit_decision(scores, make_labels(2, LabelLists(12, {0})), make_labels(2, {{0}, {0, 1}}), 0));
  CHECK(decision.assigned(std::vector{1.0, -0.5}) == Indices{0});
  CHECK(decision.assigned(std::vector{1.0, 0.5}) == Indices{0, 1});
}

TEST_CASE("a held-out score that is not a number is refused") {
  CHECK_THROWS_AS(fit({make_scores({{1, std::nan("")}}), make_labels(2, {{0}})}), Error);
}

TEST_CASE("a handful of perfect held-out scores does not mean certainty") {
  const Scored data{make_scores({{1, -1}, {-1, 1}, {1, -1}}), make_labels(2, {{0}, {1}, {0}})};
  const double probability = fit(data).verdicts(data.scores, 0)[0].probability;
  CHECK(probability > 0.6);
  CHECK(probability < 0.95);
}

TEST_CASE("a precision holds in a category that is often wrong, though the whole is far above it") {
  // The scores of all twenty categories look alike, but a third of the first one's labels are
  // wrong.
  const auto draw = [](std::uint64_t seed) {
    Scored data = noisy_scores(8000, 20, true, seed);
    for (std::size_t row = 0; row < data.truth.rows(); ++row) {
      std::uint32_t& label = data.truth.of_row.items[row];
      data.scores[row][label] += 1;
      if (label == 0 && row % 3 == 0) label = 1;
    }
    return data;
  };
  const Decision decision = fit(draw(1));
  const Scored fresh = draw(2);
  std::vector<double> given(20);
  for (std::size_t row = 0; row < fresh.truth.rows(); ++row) {
    const Verdict top = decision.verdicts(fresh.scores, row)[0];
    given[top.category] += decision.meets(top, 0.9);
  }
  CHECK(given[0] < 10);
  CHECK(given[2] > 300);
}

TEST_CASE("categories with next to no held-out documents are still answered at a precision") {
  const auto draw = [](std::uint64_t seed) {
    Scored data = noisy_scores(600, 1000, true, seed);
    for (std::size_t row = 0; row < 600; ++row) data.scores[row][data.truth.of_row[row][0]] += 1.2;
    return data;
  };
  const Decision decision = fit(draw(1));
  const Scored fresh = draw(2);
  double given = 0;
  double right = 0;
  for (std::size_t row = 0; row < 600; ++row) {
    const Verdict top = decision.verdicts(fresh.scores, row)[0];
    if (!decision.meets(top, 0.9)) continue;
    ++given;
    right += fresh.truth.has(row, top.category);
  }
  CHECK(given > 400);
  CHECK(right / given > 0.9);
}

TEST_CASE("a few held-out documents, all right, promise less than many") {
  const auto after = [](std::size_t documents) {
    return Decision(fit_decision(make_scores(std::vector<std::vector<double>>(documents, {1, -1})),
                                 make_labels(2, LabelLists(documents, {0})),
                                 make_labels(2, {{0}, {1}}), 0));
  };
  CHECK_FALSE(after(10).can_reach(0.95));
  CHECK(after(100).can_reach(0.95));
  CHECK(after(10).verdicts(make_scores({{1, -1}}), 0)[0].probability < 0.95);
}

TEST_CASE("proportional assignment gives each category its share of the best documents") {
  const Scores scores = make_scores({{1, 5, 9}, {1, 0, 9}, {1, 0, 9}, {2, 0, 9}});
  CHECK(assign_proportionally(scores, std::vector{0.5, 0.2, 0.1}) ==
        make_labels(3, {{1, 0}, {}, {}, {0}}).of_row);
}
