#include <doctest/doctest.h>

#include <cmath>

#include "base/random.h"
#include "encoder/similarity.h"
#include "learn/centroids.h"
#include "learn/mlp.h"
#include "learn/stacking.h"
#include "model/in_memory.h"
#include "support/labels.h"

using namespace fstore;

namespace {

Grid<float> random_grid(std::size_t rows, std::size_t columns, Random& random) {
  Grid<float> grid(rows, columns);
  for (float& cell : grid.cells()) cell = random.fraction() - 0.5;
  return grid;
}

Scores scores_of(const Mlp& mlp, const Grid<float>& vectors, std::size_t categories) {
  return score_mlp(MatrixView::of(mlp.hidden), MatrixView::of(mlp.output), vectors, categories);
}

}  // namespace

TEST_CASE("a dense product equals the plain loop bit for bit, transposed or not") {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const Grid<float> left = random_grid(1 + random.below(11), 1 + random.below(11), random);
    const MatrixView view =
        trial % 2 == 0 ? MatrixView::of(left) : MatrixView::of(left).transposed();
    const Grid<float> right =
        random_grid(view.columns, column_step * (1 + random.below(9)), random);
    Grid<float> product(view.rows, right.columns());
    Grid<float> expected = product;
    multiply(view, MatrixView::of(right), product);
    for (std::size_t i = 0; i < view.rows; ++i) {
      for (std::size_t j = 0; j < right.columns(); ++j) {
        for (std::size_t k = 0; k < view.columns; ++k)
          expected[i][j] += (trial % 2 == 0 ? left[i][k] : left[k][i]) * right[k][j];
      }
    }
    CHECK((product == expected));
  }
}

TEST_CASE("a network learns what no line can, and joined networks add their scores") {
  Random random(2);
  Grid<float> vectors = random_grid(600, 2, random);
  LabelLists rows;
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    normalise(vectors[row]);
    rows.push_back({vectors[row][0] * vectors[row][1] > 0 ? 1U : 0U});
  }
  const Labels labels = make_labels(2, rows);
  const Mlp first = fit_mlp(vectors, labels, all_rows(400), {32, 200, 0.4, 1});
  const Mlp second = fit_mlp(vectors, labels, all_rows(400), {16, 20, 0.4, 2});
  Mlp joined;
  joined.add(first, 0.25);
  joined.add(second, 0.75);
  const Scores a = scores_of(first, vectors, 2);
  const Scores b = scores_of(second, vectors, 2);
  const Scores both = scores_of(joined, vectors, 2);
  int right = 0;
  for (std::size_t row = 400; row < 600; ++row) {
    right += labels.has(row, a[row][1] > a[row][0] ? 1 : 0) ? 1 : 0;
    CHECK(both[row][1] == doctest::Approx(0.25 * a[row][1] + 0.75 * b[row][1]).epsilon(1e-4));
  }
  CHECK(right > 180);
}

TEST_CASE("unlabelled vectors move a poor centroid to its cluster") {
  // The clusters lie at 0 and 1 radians. The examples, at 0.6 and 1.3, would split the second.
  const auto put = [](std::span<float> vector, double angle) {
    vector[0] = std::cos(angle);
    vector[1] = std::sin(angle);
  };
  Random random(3);
  Grid<float> sums(2, 2);
  Grid<float> unlabelled(200, 2);
  put(sums[0], 0.6);
  put(sums[1], 1.3);
  for (std::size_t row = 0; row < 200; ++row)
    put(unlabelled[row], static_cast<double>(row % 2) + 0.4 * (random.fraction() - 0.5));
  const std::vector<Indices> guessed =
      pseudo_labels(sums, std::vector<std::uint32_t>{1, 1}, MatrixView::of(unlabelled));
  for (const std::uint32_t category : {0, 1}) {
    CHECK(guessed[category].size() == 60);
    for (const std::uint32_t row : guessed[category]) CHECK(row % 2 == category);
  }
}

TEST_CASE("stacking recovers the weights that drew the labels, and gives none to a liar") {
  Random random(4);
  std::vector<Scores> members(3, Scores(4000, 2));
  LabelLists rows;
  for (std::size_t row = 0; row < 4000; ++row) {
    const double a = members[0][row][1] = 2 * random.fraction() - 1;
    const double b = members[1][row][1] = 2 * random.fraction() - 1;
    rows.push_back({random.fraction() < 1 / (1 + std::exp(-3 * a - b)) ? 1U : 0U});
    members[2][row][1] = rows.back()[0] == 0 ? 1 : -1;
  }
  const auto weights = stack(members, make_labels(2, rows), true, {1, 1, 1}, 10).weights;
  CHECK(weights[0] == doctest::Approx(3).epsilon(0.1));
  CHECK(weights[1] == doctest::Approx(1).epsilon(0.1));
  CHECK(weights[2] == 0);
}

TEST_CASE("a model holds no training text's vector, even with one text to a category") {
  constexpr std::size_t dimensions = 64;
  FitOptions options;
  options.embed = [](std::span<const std::string> texts) {
    Grid<float> vectors(texts.size(), dimensions);
    for (std::size_t row = 0; row < texts.size(); ++row) {
      Random random(hash_bytes(texts[row]));
      std::ranges::copy(random_grid(1, dimensions, random).cells(), vectors[row].begin());
    }
    return vectors;
  };
  const std::vector<std::string> strings{"one", "two", "three", "four", "five", "six"};
  const std::vector<Text> texts{{"", "one"},  {"", "two"},  {"", "three"},
                                {"", "four"}, {"", "five"}, {"", "six"}};
  const std::vector<std::vector<std::string>> labels{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}};
  const auto model = fit(texts, Labels::of(labels), options);
  REQUIRE(model->meaning());
  CHECK(model->categories()[predict(*model, texts)[2].at(0).category] == "c");

  const auto hidden = model->parts().get<float>("meaning/hidden").all();
  const Grid<float> units =
      padded_transpose({hidden.data(), dimensions, hidden.size() / (dimensions + 1)});
  const Grid<float> vectors = options.embed(strings);
  double nearest = 0;
  for (std::size_t text = 0; text < vectors.rows(); ++text) {
    for (std::size_t unit = 0; unit < units.rows(); ++unit)
      nearest = std::max(nearest, cosine_similarity(units[unit], vectors[text]).value_or(0));
  }
  CHECK(nearest < 0.9);
}
