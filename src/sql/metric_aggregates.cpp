// Aggregates that compute metrics for predictions from any source.

#include <algorithm>

#include "evaluate/formulas.h"
#include "evaluate/ranking.h"
#include "evaluate/significance.h"
#include "sql/functions.h"

namespace fstore {

namespace {

struct Pairs {
  std::vector<double> x;
  std::vector<double> y;

  void add(const Arguments& row) {
    const double first = row.number(0);
    y.push_back(row.number(1));
    x.push_back(first);
  }

  /// Reads x as the score and y as the true binary label.
  std::vector<ScoredLabel> judged() const {
    std::vector<ScoredLabel> items(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) items[i] = {x[i], y[i] != 0};
    return items;
  }

  /// Counts one cell of the confusion matrix, with x as the prediction and y as the truth.
  double count(bool assigned, bool truth) const {
    double rows = 0;
    for (std::size_t i = 0; i < x.size(); ++i)
      rows += (x[i] != 0) == assigned && (y[i] != 0) == truth;
    return rows;
  }
};

using Summary = Value (*)(const Pairs&);

class PairAggregate : public Aggregate {
 public:
  explicit PairAggregate(Summary summary) : summary_(summary) {}

  void add(const Arguments& row) override { pairs_.add(row); }

  Value result() const override { return summary_(pairs_); }

 private:
  Summary summary_;
  Pairs pairs_;
};

/// The fraction of positives among the k highest-scored rows, or among all rows if there are fewer
/// than k. Ties go to the earlier row.
class PrecisionAtK : public Aggregate {
 public:
  void add(const Arguments& row) override {
    const std::size_t k = row.whole_or(2, 0);
    if (k == 0 || (k_ != 0 && k != k_)) fail("expected the same k of 1 or more in every row");
    k_ = k;
    pairs_.add(row);
  }

  Value result() const override {
    const std::vector<std::uint32_t> best = best_positions(pairs_.x, k_);
    return ratio(std::ranges::count_if(best, [&](std::uint32_t i) { return pairs_.y[i] != 0; }),
                 best.size());
  }

 private:
  std::size_t k_ = 0;
  Pairs pairs_;
};

template <double TTest::*Member>
Value t_test(const Pairs& pairs) {
  const std::optional<TTest> test = paired_t_test(pairs.x, pairs.y);
  return test ? Value((*test).*Member) : Value();
}

Value calibration_error(const Pairs& pairs) {
  if (std::ranges::any_of(pairs.x,
                          [](double probability) { return probability < 0 || probability > 1; })) {
    fail("expected probabilities from 0 to 1");
  }
  return expected_calibration_error(pairs.judged());
}

}  // namespace

void define_metric_aggregates(Registry& registry) {
  const auto define = [&](std::string_view name, std::string_view x, std::string_view y,
                          Summary summary) {
    registry.aggregate({name, {x, y}, 2},
                       [summary] { return std::make_unique<PairAggregate>(summary); });
  };
  define("fs_precision", "assigned", "truth", [](const Pairs& p) -> Value {
    return precision(p.count(true, true), p.count(true, false));
  });
  define("fs_recall", "assigned", "truth",
         [](const Pairs& p) -> Value { return recall(p.count(true, true), p.count(false, true)); });
  define("fs_f1", "assigned", "truth", [](const Pairs& p) -> Value {
    return f1(p.count(true, true), p.count(true, false), p.count(false, true));
  });
  define("fs_breakeven", "score", "truth",
         [](const Pairs& p) -> Value { return breakeven(p.judged()); });
  registry.aggregate({"fs_precision_at", {"score", "truth", "k"}, 3},
                     [] { return std::make_unique<PrecisionAtK>(); });
  define("fs_calibration_error", "probability", "truth", calibration_error);
  define("fs_paired_t", "x", "y", t_test<&TTest::t>);
  define("fs_paired_p", "x", "y", t_test<&TTest::p>);
}

}  // namespace fstore
