#include <doctest/doctest.h>

#include <cmath>

#include "base/parallel.h"
#include "base/random.h"
#include "evaluate/folds.h"
#include "evaluate/significance.h"
#include "support/labels.h"

using namespace fstore;
using doctest::Approx;

TEST_CASE("relative gain is the share of the remaining error removed") {
  CHECK(relative_gain(0.8, 0.85) == Approx(0.25));
  CHECK(relative_gain(1, 0.9) == 0);
}

TEST_CASE("the t-test gives the known figures for Student's sleep data") {
  const std::vector x{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
  const std::vector y{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
  const TTest test = paired_t_test(x, y).value();
  CHECK(test.t == Approx(4.062128));
  CHECK(test.p * 1000 == Approx(1.416445));
  CHECK(paired_t_test(y, x).value().p == Approx(1 - test.p));
}

TEST_CASE("the t-test copes with too few pairs and with no variance") {
  const std::vector x{1.0, 2.0};
  CHECK_FALSE(paired_t_test(std::vector{1.0}, std::vector{0.0}).has_value());
  CHECK_FALSE(paired_t_test(x, std::vector{std::nan(""), 1.0}).has_value());
  CHECK(paired_t_test(x, x).value().p == 0.5);
  CHECK(paired_t_test(x, std::vector{0.0, 1.0}).value().p == 0);
  CHECK(paired_t_test(x, std::vector{2.0, 3.0}).value().p == 1);
}

TEST_CASE("the bootstrap interval matches the normal one, on any number of threads") {
  // Of 1,000 single-label documents, x alone gets 100 right and y alone 50.
  LabelLists x(1000, {0});
  LabelLists y(1000, {0});
  std::fill_n(y.begin(), 100, Indices{1});
  std::fill_n(x.begin() + 100, 50, Indices{1});
  const Labels truth = make_labels(2, LabelLists(1000, {0}));
  const auto a = make_labels(2, x).of_row;
  const auto b = make_labels(2, y).of_row;
  const Interval interval = test_f1_difference(a, b, truth, Average::micro).interval;
  const double margin = 1.96 * std::sqrt((0.15 - 0.05 * 0.05) / 1000);
  CHECK(std::abs(interval.low - (0.05 - margin)) < 0.003);
  CHECK(std::abs(interval.high - (0.05 + margin)) < 0.003);
  with_threads(1, [&] {
    CHECK(test_f1_difference(a, b, truth, Average::micro).interval.low == interval.low);
  });
  CHECK(test_f1_difference(a, a, truth, Average::macro).interval.high == 0);
}

TEST_CASE("the permutation test matches McNemar's exact one") {
  // x alone gets 8 documents right and y alone 2, so p = (45 + 10 + 1) / 1024.
  LabelLists x(100, {0});
  LabelLists y(100, {0});
  std::fill_n(y.begin(), 8, Indices{1});
  std::fill_n(x.begin() + 8, 2, Indices{1});
  const double p = test_f1_difference(make_labels(2, x).of_row, make_labels(2, y).of_row,
                                      make_labels(2, LabelLists(100, {0})), Average::micro)
                       .p;
  CHECK(std::abs(p - 56.0 / 1024) < 0.012);
}

TEST_CASE("folds share out every category and keep copies together") {
  Random random(1);
  LabelLists lists;
  std::vector<std::uint64_t> groups;
  for (std::size_t row = 0; row < 600; ++row) {
    const bool copy = row % 20 == 19;
    Indices own;
    for (std::uint32_t category = 0; category < 6; ++category) {
      if (random.below(2 << category) == 0) own.push_back(category);
    }
    lists.push_back(copy ? lists.back() : own);
    groups.push_back(copy ? row - 1 : row);
  }
  const Labels labels = make_labels(6, lists);
  const auto folds = stratified_folds(labels, groups, 5);
  Indices seen;
  for (const Indices& fold : folds) {
    seen.insert(seen.end(), fold.begin(), fold.end());
    CHECK(std::abs(fold.size() - 120.0) <= 2);
    CHECK(other_rows(600, fold).size() == 600 - fold.size());
    for (const std::uint32_t row : fold) CHECK(std::ranges::binary_search(fold, groups[row]));
    for (std::size_t category = 0; category < 6; ++category) {
      CHECK(std::abs(labels.select(fold).sizes()[category] - labels.sizes()[category] / 5.0) <= 2);
    }
  }
  std::ranges::sort(seen);
  CHECK(seen == all_rows(600));
  CHECK(stratified_folds(labels, groups, 5, 1) != folds);
}

TEST_CASE("Fisher's exact test sums the hypergeometric tail") {
  // Of the C(8, 4) = 70 ways to place four hits, 16 put three in the first four trials, and 1 all.
  CHECK(fisher_exact(3, 4, 1, 4) == doctest::Approx(17.0 / 70));
  CHECK(fisher_exact(0, 10, 5, 20) == doctest::Approx(1));
}

TEST_CASE("the rank-sum test counts the pairs that each side wins") {
  const RankTest test = rank_sum_test({5, 3, 4, 9}, std::vector<double>{1, 4, 2});
  CHECK(test.correlation == doctest::Approx((10.0 - 1) / 12));
  // U is 10.5, with a mean of 6 and a variance of 4 · 3 · 8 / 12.
  CHECK(test.p() == doctest::Approx(std::erfc(4.5 / std::sqrt(8.0) / std::sqrt(2.0)) / 2));
  CHECK(test.p(test.correlation) == doctest::Approx(0.5));
}
