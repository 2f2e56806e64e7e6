#include "learn/svm.h"

#include <doctest/doctest.h>

#include <cmath>

#include "base/random.h"
#include "learn/adjustment.h"
#include "support/labels.h"

using namespace fstore;

namespace {

constexpr std::size_t feature_count = 60;
using Dense = std::vector<double>;

/// Late feature_count are rare, so that a stored model has both full rows and sparse ones.
Examples random_examples(std::size_t rows, std::size_t categories, bool single) {
  Random random(rows + categories);
  LabelLists lists(rows);
  Ragged<Entry> cells;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::uint32_t category = 0; category < categories; ++category) {
      if (single ? category == row * row / 7 % categories : random.below(4 + category) == 0)
        lists[row].push_back(category);
    }
    for (std::uint32_t column = 0; column < feature_count; ++column) {
      const bool favoured = std::ranges::count(lists[row], column % categories) != 0;
      if (random.fraction() < (favoured ? 9.0 : 1.0) / (1 + column * column / 8.0)) {
        cells.items.push_back({column, static_cast<float>(0.1 + random.fraction() / 2)});
      }
    }
    cells.end_row();
  }
  const auto fill = [&](std::size_t row, std::vector<Entry>& entries) {
    entries.insert(entries.end(), cells[row].begin(), cells[row].end());
  };
  return {{rows, feature_count, fill}, make_labels(categories, lists)};
}

/// The rows as one category's SVM sees them, with the constant feature last.
std::vector<Dense> plain_rows(const Examples& examples, std::uint32_t category, bool scaled) {
  Dense inside(feature_count, 0.25);
  Dense outside(feature_count, 0.25);
  double totals[] = {0.25 * feature_count, 0.25 * feature_count};
  for (std::size_t row = 0; row < examples.matrix.rows(); ++row) {
    const bool member = examples.labels.has(row, category);
    for (const Entry entry : examples.matrix[row]) ++(member ? inside : outside)[entry.column];
    totals[member ? 0 : 1] += examples.matrix[row].size();
  }
  std::vector<Dense> rows;
  for (std::size_t row = 0; row < examples.matrix.rows(); ++row) {
    Dense& x = rows.emplace_back(feature_count);
    double squares = 0;
    for (const auto [column, value] : examples.matrix[row]) {
      const double ratio = inside[column] / totals[0] / (outside[column] / totals[1]);
      x[column] = value * (scaled ? std::sqrt(0.25 + std::abs(std::log(ratio))) : 1);
      squares += x[column] * x[column];
    }
    for (double& value : x) value /= scaled && squares > 0 ? std::sqrt(squares) : 1;
    x.push_back(scaled ? 0.3 : 1);
  }
  return rows;
}

/// Each row's score at the minimum of the primal objective, found a coordinate at a time.
Dense plain_scores(const std::vector<Dense>& rows, const Dense& signs, const Dense& costs,
                   int passes = 150) {
  Dense weights(feature_count + 1);
  Dense scores(rows.size());
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t j = 0; j < weights.size(); ++j) {
      double slope = weights[j];
      double curvature = 1;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const double x = rows[i][j];
        if (x == 0) continue;
        slope -= 2 * costs[i] * signs[i] * x * std::max(0.0, 1 - signs[i] * scores[i]);
        curvature += 2 * costs[i] * x * x;
      }
      weights[j] -= slope / curvature;
      for (std::size_t i = 0; i < rows.size(); ++i) scores[i] -= slope / curvature * rows[i][j];
    }
  }
  return scores;
}

}  // namespace

TEST_CASE("the SVM reaches the minimum that a plain solver finds for each category alone") {
  struct Shape {
    std::size_t categories;
    bool single;
    bool scaled;
  };
  for (const Shape shape : {Shape{2, true, true},
                            {2, true, false},
                            {5, true, true},
                            {19, false, true},
                            {19, false, false}}) {
    const Examples examples = random_examples(50, shape.categories, shape.single);
    const auto learner =
        SvmOptions{.scaled = shape.scaled, .tolerance = 0.0001, .prune = 0}.make(0);
    // With a held-out fit first, which must leave no trace in the final one.
    const Fit fit = learner->fit_with_holdout(examples, {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, {20, 21}});
    const Scores scores = score_all(*learner->open(fit.parts), examples.matrix, shape.categories);
    const auto sizes = examples.labels.sizes();
    for (const std::uint32_t category : {std::size_t{0}, shape.categories - 1}) {
      const double size = std::max(sizes[category], 1U);
      const bool balanced = shape.scaled && shape.categories > 2;
      Dense signs;
      Dense costs;
      for (std::size_t row = 0; row < 50; ++row) {
        signs.push_back(examples.labels.has(row, category) ? 1 : -1);
        const double extra =
            balanced && signs[row] > 0 ? std::sqrt(std::max(1.0, (50 - size) / size)) : 1;
        costs.push_back((shape.scaled ? 0.5 : 1) * extra);
      }
      const double rarity =
          balanced && !shape.single ? 0.05 * std::log(std::ranges::max(sizes) / size) : 0;
      const Dense expected =
          plain_scores(plain_rows(examples, category, shape.scaled), signs, costs);
      double worst = 0;
      for (std::size_t row = 0; row < 50; ++row)
        worst = std::max(worst, std::abs(scores[row][category] - expected[row] - rarity));
      CAPTURE(shape.categories);
      CHECK(worst < 0.015);
    }
  }
}

TEST_CASE("with rows enough for the bias to take proximal steps, the minimum is the same") {
  constexpr std::size_t rows = 1000;
  const Examples examples = random_examples(rows, 2, true);
  Dense signs;
  for (std::size_t row = 0; row < rows; ++row)
    signs.push_back(examples.labels.has(row, 0) ? 1 : -1);
  for (const double cost : {0.2, 1.0}) {
    const auto learner = SvmOptions{.scaled = false, .cost = cost, .tolerance = 0.0005}.make(0);
    const Scores scores = score_all(*learner->open(learner->fit(examples)), examples.matrix, 2);
    const Dense expected =
        plain_scores(plain_rows(examples, 0, false), signs, Dense(rows, cost), 1200);
    double worst = 0;
    for (std::size_t row = 0; row < rows; ++row)
      worst = std::max(worst, std::abs(scores[row][0] - expected[row]));
    CHECK(worst < 0.005);
  }
}

TEST_CASE("long rows, as of counts, are fitted as well as short ones at a higher cost") {
  const Examples examples = random_examples(40, 2, true);
  const auto scores_with = [&](float factor, const std::string& cost) {
    const SparseMatrix matrix(40, feature_count, [&](std::size_t row, std::vector<Entry>& entries) {
      for (const Entry entry : examples.matrix[row])
        entries.push_back({entry.column, factor * entry.value});
    });
    const auto learner = SvmOptions{.scaled = false, .cost = std::stod(cost), .bias = 0}.make(0);
    return score_all(*learner->open(learner->fit({matrix, examples.labels})), matrix, 2);
  };
  const Scores of_long = scores_with(100, "1");
  const Scores of_short = scores_with(1, "10000");
  for (std::size_t row = 0; row < 40; ++row)
    CHECK(std::abs(of_long[row][0] - of_short[row][0]) < 0.05);
}

TEST_CASE("held-out scores owe nothing to the held-out labels") {
  Examples examples = random_examples(60, 5, true);
  Fold holdout;
  for (std::uint32_t row = 0; row < 60; ++row)
    (row % 4 == 0 ? holdout.held_out : holdout.kept).push_back(row);
  const Scores before = SvmOptions().make(0)->fit_with_holdout(examples, holdout).held_out;
  for (const std::uint32_t row : holdout.held_out) examples.labels.of_row.items[row] = 3;
  CHECK(SvmOptions().make(0)->fit_with_holdout(examples, holdout).held_out == before);
}

TEST_CASE("a second stage learns that one category brings another, and explains its share") {
  // The first category is scored well. The second always goes with it, but its scores are blind.
  LabelLists lists;
  Scores scores(400, 2, -0.6);
  for (std::size_t row = 0; row < 400; ++row) {
    lists.push_back(row % 3 == 0 ? Indices{0, 1} : Indices());
    scores[row][0] = row % 3 == 0 ? 1 : -1;
  }
  const Adjustment adjustment(
      fit_adjustment({.second_stage = true}, scores, make_labels(2, lists)));
  CHECK(scores[0][1] > 0.5);
  CHECK(scores[1][1] == -0.6);

  const Dense raw{1, -0.6};
  Dense adjusted = raw;
  adjustment.apply(adjusted);
  const auto reasons = adjustment.explain(raw, 1);
  REQUIRE(reasons.size() == 1);
  CHECK(reasons[0].contribution == doctest::Approx(adjusted[1] - raw[1]));
}
