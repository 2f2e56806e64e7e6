#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "learn/learners.h"
#include "learn/per_category.h"
#include "support/labels.h"

using namespace fstore;
using doctest::Approx;

namespace {

constexpr std::size_t columns = 40;
constexpr std::size_t categories = 4;

using Dense = std::vector<double>;

SparseMatrix sparse(const std::vector<Dense>& rows) {
  return {rows.size(), columns, [&](std::size_t row, std::vector<Entry>& entries) {
            for (std::uint32_t column = 0; column < rows[row].size(); ++column) {
              const float value = rows[row][column];
              if (value != 0) entries.push_back({column, value});
            }
          }};
}

/// Early columns are common, and each category favours every fourth. The last has no documents.
struct Data {
  Data(std::size_t count, bool single, std::uint64_t seed = 1) {
    Random random(seed);
    LabelLists lists;
    for (std::size_t row = 0; row < count; ++row) {
      Indices own;
      for (std::uint32_t category = 0; category + 1 < categories; ++category) {
        if (single ? category == row % 3 : random.below(3) == 0) own.push_back(category);
      }
      Dense& values = rows.emplace_back(columns);
      for (std::size_t column = 0; column < columns; ++column) {
        const double chance = (std::ranges::count(own, column % 4) > 0 ? 9.0 : 1.0) / (column + 4);
        if (random.fraction() < chance) values[column] = (1 + random.below(1000)) / 1024.0;
      }
      lists.push_back(own);
    }
    examples = {sparse(rows), make_labels(categories, lists)};
  }

  /// The sum of the rows inside or outside the category, and their number.
  std::pair<Dense, double> sum(std::uint32_t category, bool inside) const {
    std::pair<Dense, double> total{Dense(columns), 0};
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (examples.labels.has(row, category) != inside) continue;
      std::ranges::transform(total.first, rows[row], total.first.begin(), std::plus());
      ++total.second;
    }
    return total;
  }

  std::vector<Dense> rows;
  Examples examples;
};

double dot(const Dense& a, const Dense& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double cosine(const Dense& a, const Dense& b) {
  return dot(a, b) == 0 ? 0 : dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

Scores scores_of(const Learner& learner, const Examples& training, const SparseMatrix& matrix) {
  return score_all(*learner.open(learner.fit(training)), matrix, training.labels.categories.size());
}

/// Checks the learner's scores of fresh documents against `plain(document, category)`.
template <class Plain>
void check_scores(const Learner& learner, const Data& data, Plain plain) {
  const Data fresh(12, false, 2);
  const Scores scores = scores_of(learner, data.examples, fresh.examples.matrix);
  for (std::size_t row = 0; row < fresh.rows.size(); ++row) {
    for (std::uint32_t category = 0; category + 1 < categories; ++category) {
      CHECK(scores[row][category] == Approx(plain(fresh.rows[row], category)).epsilon(1e-4));
    }
  }
}

CategoryColumns some_columns() {
  return {make_labels(0, {{8, 4, 12, 0}, {5, 9, 9, 13}, {}, {3, 7}}).of_row, {1, 0, 2, 39}};
}

std::vector<std::unique_ptr<Learner>> every_learner() {
  std::vector<std::unique_ptr<Learner>> all;
  for (const LearnerOptions& kind : std::vector<LearnerOptions>{
           RocchioOptions(), KnnOptions(), BayesOptions(), LogisticOptions(), RulesOptions()}) {
    all.push_back(make_learner(kind, 0));
    all.push_back(make_per_category(make_learner(kind, 0), some_columns()));
  }
  all.push_back(BayesOptions{.complement = true}.make(0));
  return all;
}

}  // namespace

TEST_CASE("Rocchio scores the cosine with the clipped difference of means") {
  Data data(60, false);
  for (Dense& row : data.rows) row[6] = -row[6];
  data.rows[0][39] = -5;
  data.examples.matrix = sparse(data.rows);
  check_scores(*RocchioOptions().make(0), data, [&](const Dense& document, std::uint32_t category) {
    const auto in = data.sum(category, true);
    const auto out = data.sum(category, false);
    Dense profile(columns);
    for (std::size_t i = 0; i < columns; ++i) {
      profile[i] = std::max(0.0, 16 * in.first[i] / in.second - 4 * out.first[i] / out.second);
    }
    return cosine(document, profile);
  });
}

TEST_CASE("kNN ranks a document with no neighbour below all others") {
  const Scores scores =
      scores_of(*KnnOptions().make(0), Data(60, false).examples, sparse({Dense(columns)}));
  for (const double score : scores[0]) CHECK(score == -30);
}

TEST_CASE("kNN agrees with sorting all cosines, and ties go to the earlier document") {
  Data data(700, false);
  // No two rows are parallel, which would leave their order to rounding, except for exact copies.
  for (std::size_t row = 0; row < 300; ++row) data.rows[row][39] = (row + 1) / 256.0;
  for (std::size_t row = 300; row < 700; ++row) data.rows[row] = data.rows[row % 20];
  data.examples.matrix = sparse(data.rows);
  for (const std::size_t count : {1, 5, 30, 1000}) {
    std::vector<std::pair<double, std::size_t>> ranked;
    const auto learner = KnnOptions{static_cast<std::uint32_t>(count)}.make(0);
    check_scores(*learner, data, [&](const Dense& document, std::uint32_t category) {
      if (category == 0) {
        ranked.clear();
        for (const Dense& row : data.rows)
          ranked.emplace_back(-cosine(document, row), ranked.size());
        std::ranges::sort(ranked);
        ranked.resize(std::min(count, ranked.size()));
      }
      double score = ranked[0].first == 0 ? -1.0 * count : 0;
      for (const auto& [negated, row] : ranked) {
        score += data.examples.labels.has(row, category) ? -negated : negated;
      }
      return score;
    });
  }
}

TEST_CASE("naive Bayes scores the log ratios in its header") {
  for (const bool single : {true, false}) {
    for (const bool complement : {true, false}) {
      const Data data(50, single);
      const auto likelihood = [](const Dense& document, Dense sums) {
        const double mass = std::accumulate(sums.begin(), sums.end(), 0.5 * columns);
        for (double& sum : sums) sum = std::log((sum + 0.5) / mass);
        return dot(document, sums);
      };
      const auto learner = BayesOptions{complement, 0.5}.make(0);
      check_scores(*learner, data, [&](const Dense& document, std::uint32_t category) {
        const auto all = data.sum(categories - 1, false);
        const auto in = single && complement ? all : data.sum(category, true);
        const auto out = single && !complement ? all : data.sum(category, false);
        return likelihood(document, in.first) - likelihood(document, out.first) +
               (complement ? 0 : std::log(in.second / out.second));
      });
    }
  }
}

TEST_CASE("naive Bayes refuses negative values") {
  CHECK_THROWS_AS(BayesOptions().make(0)->fit({sparse({{-1}}), make_labels(1, {{0}})}), Error);
}

TEST_CASE("logistic regression reaches the minimum that gradient descent finds") {
  const Data data(30, false);
  for (const double cost : {0.1, 5.0}) {
    const auto learner =
        LogisticOptions{{.scaled = false, .cost = cost, .tolerance = 0.001, .prune = 0}}.make(0);
    const Scores scores = scores_of(*learner, data.examples, data.examples.matrix);
    for (const std::uint32_t category : {0, 3}) {
      Dense weights(columns);
      double bias = 0;
      const double rate = 1 / (1 + 12 * cost);
      for (int pass = 0; pass < 100 * cost + 30; ++pass) {
        Dense slope = weights;
        double bias_slope = bias;
        for (std::size_t row = 0; row < 30; ++row) {
          const double error = 1 / (1 + std::exp(-dot(weights, data.rows[row]) - bias)) -
                               data.examples.labels.has(row, category);
          for (const Entry entry : data.examples.matrix[row])
            slope[entry.column] += cost * error * entry.value;
          bias_slope += cost * error;
        }
        for (std::size_t i = 0; i < columns; ++i) weights[i] -= rate * slope[i];
        bias -= rate * bias_slope;
      }
      for (std::size_t row = 0; row < 30; ++row) {
        CHECK(scores[row][category] == Approx(dot(weights, data.rows[row]) + bias).epsilon(0.005));
      }
    }
  }
}

TEST_CASE("the rule learner finds a planted concept despite noise") {
  Random random(1);
  std::vector<Dense> rows(900, Dense(columns));
  LabelLists lists;
  for (Dense& row : rows) {
    for (double& value : row) value = random.below(4) == 0 ? 1 : 0;
    const bool member = (row[3] > 0 && row[7] > 0) || (row[11] > 0 && row[20] == 0);
    lists.push_back(member != (random.below(50) == 0) ? Indices{0} : Indices{});
  }
  const auto learner = RulesOptions().make(0);
  const auto classifier = learner->open(learner->fit({sparse(rows), make_labels(1, lists)}));
  std::vector<std::pair<Indices, Indices>> found;
  for (Rule rule : classifier->rules(0)) {
    CHECK(rule.correct > 0.9 * rule.covered);
    std::ranges::sort(rule.present);
    found.emplace_back(rule.present, rule.absent);
  }
  std::ranges::sort(found);
  CHECK(found == std::vector<std::pair<Indices, Indices>>{{{3, 7}, {}}, {{11}, {20}}});

  const Reason fired = classifier->explain(std::vector<Entry>{{11, 1}}, 0).at(0);
  CHECK(fired.kind == Reason::Kind::rule);
  CHECK(fired.contribution > 0);
  CHECK(classifier->rules(0).at(fired.index).present == Indices{11});
  const Reason none = classifier->explain(std::vector<Entry>{{20, 1}, {11, 1}}, 0).at(0);
  CHECK(none.kind == Reason::Kind::bias);
  CHECK(none.contribution < 0);
}

TEST_CASE("a category with its own columns scores as if there were no others") {
  const Data data(60, false);
  const Scores scores = scores_of(*make_per_category(KnnOptions().make(0), some_columns()),
                                  data.examples, data.examples.matrix);
  std::vector<Dense> masked(60, Dense(columns));
  for (std::size_t row = 0; row < 60; ++row) {
    for (const int column : {0, 1, 2, 5, 9, 13, 39}) masked[row][column] = data.rows[row][column];
  }
  const Scores plain =
      scores_of(*KnnOptions().make(0), {sparse(masked), data.examples.labels}, sparse(masked));
  for (std::size_t row = 0; row < 60; ++row) CHECK(scores[row][1] == Approx(plain[row][1]));

  const auto learner = make_per_category(RocchioOptions().make(0), some_columns());
  const auto classifier =
      make_per_category(RocchioOptions().make(0))->open(learner->fit(data.examples));
  REQUIRE(classifier->weights(13).size() == 1);
  CHECK(classifier->weights(13)[0].category == 1);
  CHECK(classifier->explain(std::vector<Entry>{{30, 1}, {13, 1}}, 1).at(0).index == 13);
}

TEST_CASE("every learner explains its scores exactly, alone or in a batch, on any threads") {
  for (const auto& learner : every_learner()) {
    const Data data(80, false);
    const SparseMatrix& matrix = data.examples.matrix;
    const auto classifier = learner->open(learner->fit(data.examples));
    const Scores scores = score_all(*classifier, matrix, categories);
    with_threads(1, [&] { CHECK(scores_of(*learner, data.examples, matrix) == scores); });
    for (std::size_t row = 0; row < 5; ++row) {
      Dense alone(categories, 99);
      classifier->score(matrix[row], alone);
      CHECK(std::ranges::equal(alone, scores[row]));
      for (std::uint32_t category = 0; category < categories; ++category) {
        double sum = 0;
        for (const Reason reason : classifier->explain(matrix[row], category))
          sum += reason.contribution;
        CHECK(sum == Approx(alone[category]));
      }
    }
  }
}

TEST_CASE("every learner gives finite scores from next to nothing") {
  const SparseMatrix matrix = sparse({{1, 1}, {}, {0, 1, 1}});
  const Examples tiny{matrix, make_labels(categories, {{0, 1}, {0}, {0, 2}})};
  for (const auto& learner : every_learner()) {
    for (const Indices& rows : {Indices{}, Indices{1}, Indices{0, 1, 2}}) {
      const Scores scores = scores_of(*learner, tiny.select(rows), matrix);
      CHECK(std::ranges::all_of(scores.cells(), [](double x) { return std::isfinite(x); }));
    }
    const Scores scores = scores_of(*learner, tiny, matrix);
    CHECK(scores[0][0] > scores[0][3]);
  }
}

TEST_CASE("held-out scores are those of a fit on the kept rows") {
  const Data data(40, true);
  const Fold holdout{all_rows(37), {37, 38, 39}};
  const std::array learners{BayesOptions().make(0),
                            make_per_category(KnnOptions().make(0), some_columns())};
  for (const auto& learner : learners) {
    CHECK(learner->fit_with_holdout(data.examples, holdout).held_out ==
          scores_of(*learner, data.examples.select(holdout.kept),
                    data.examples.matrix.select(holdout.held_out)));
  }
}

TEST_CASE("a classifier with a part cut short stays in bounds") {
  const Data data(80, false);
  for (const auto& learner : every_learner()) {
    const Parts parts = learner->fit(data.examples);
    std::size_t refused = 0;
    for (const auto& [name, part] : parts.all()) {
      Parts damaged = parts;
      const std::string_view half = part->read_all().substr(0, part->size() / 2);
      damaged.put(name, std::vector<char>(half.begin(), half.end()));
      try {
        score_all(*learner->open(damaged), data.examples.matrix, categories);
      } catch (const Error&) {
        ++refused;
      }
    }
    CHECK(refused > 0);
    CHECK_THROWS_AS(learner->open({}), Error);
  }
}
