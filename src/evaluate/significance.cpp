#include "evaluate/significance.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "evaluate/formulas.h"

namespace fstore {

namespace {

void require_pairs(std::size_t x, std::size_t y) {
  if (x != y) fail("a paired comparison needs as many items on each side, found {} and {}", x, y);
}

/// The counts behind one model's F1, as documents are added.
class Tally {
 public:
  explicit Tally(std::size_t categories) : hits_(categories), attempts_(categories) {}

  void add(const Labels& truth, std::size_t row, std::span<const std::uint32_t> assigned,
           int times = 1) {
    for (const std::uint32_t category : truth.of_row[row]) attempts_[category] += times;
    for (const std::uint32_t category : assigned) {
      attempts_[category] += times;
      hits_[category] += truth.has(row, category) ? 2 * times : 0;
    }
  }

  double f1(Average average) const {
    double sum = 0;
    double divisor = 0;
    for (std::size_t i = 0; i < hits_.size(); ++i) {
      sum += average == Average::micro ? hits_[i] : ratio(hits_[i], attempts_[i]);
      divisor += average == Average::micro ? attempts_[i] : std::min<std::int64_t>(attempts_[i], 1);
    }
    return ratio(sum, divisor);
  }

 private:
  std::vector<std::int64_t> hits_;      // 2·tp
  std::vector<std::int64_t> attempts_;  // 2·tp + fp + fn
};

}  // namespace

double relative_gain(double before, double after) { return ratio(after - before, 1 - before); }

Variation variation_of(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value;
  const double mean = ratio(sum, values.size());
  double squares = 0;
  for (const double value : values) squares += std::pow(value - mean, 2);
  return {mean, values.size() < 2 ? 0 : std::sqrt(squares / (values.size() - 1))};
}

// t = mean / sqrt(variance · (1 / n + test_to_training)) of the differences, with n - 1 degrees of
// freedom.
std::optional<TTest> paired_t_test(std::span<const double> x, std::span<const double> y,
                                   double test_to_training) {
  require_pairs(x.size(), y.size());
  if (x.size() < 2) return std::nullopt;
  std::vector<double> differences(x.size());
  std::ranges::transform(x, y, differences.begin(), std::minus());
  const auto [mean, deviation] = variation_of(differences);
  if (!std::isfinite(deviation)) return std::nullopt;

  const double n = x.size();
  const boost::math::students_t distribution(n - 1);
  const double error = deviation * std::sqrt(1 / n + test_to_training);
  const double t = mean == 0 ? 0 : mean / error;
  const double reach = error * quantile(distribution, 0.975);
  return TTest{t, cdf(complement(distribution, t)), {mean - reach, mean + reach}};
}

Interval wilson_interval(double share, double trials) {
  constexpr double z = 1.959964;
  const double centre = share * trials + z * z / 2;
  const double reach = z * std::sqrt(share * (1 - share) * trials + z * z / 4);
  return {std::max(0.0, (centre - reach) / (trials + z * z)),
          std::min(1.0, (centre + reach) / (trials + z * z))};
}

double fisher_exact(double a, double of_a, double b, double of_b) {
  const auto log_choose = [](double n, double k) {
    return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
  };
  const double all = log_choose(of_a + of_b, a + b);
  double tail = 0;
  for (std::int64_t more = 0; more <= std::min(b, of_a - a); ++more)
    tail += std::exp(log_choose(of_a, a + more) + log_choose(of_b, b - more) - all);
  return std::min(tail, 1.0);
}

double RankTest::p(double at_most) const {
  return std::erfc((correlation - at_most) / error / std::sqrt(2.0)) / 2;
}

RankTest rank_sum_test(std::vector<double> x, std::span<const double> y) {
  std::ranges::sort(x);
  double balance = 0;
  for (const double value : y) {
    balance += x.end() - std::ranges::upper_bound(x, value);
    balance -= std::ranges::lower_bound(x, value) - x.begin();
  }
  const double pairs = static_cast<double>(x.size()) * y.size();
  return {balance / pairs, std::sqrt((x.size() + y.size() + 1) / (3 * pairs))};
}

F1Difference test_f1_difference(const Ragged<std::uint32_t>& x, const Ragged<std::uint32_t>& y,
                                const Labels& truth, Average average, std::uint64_t seed) {
  constexpr std::size_t samples = 2000;
  require_pairs(x.size(), y.size());
  const std::size_t categories = truth.categories.size();
  Tally of_x(categories);
  Tally of_y(categories);
  Indices disputed;
  // Documents with the same true labels and the same predictions from each model form one kind.
  // There are few kinds, so scoring a bootstrap sample costs little more than drawing it.
  std::map<std::array<Indices, 3>, std::uint32_t> numbers;
  Indices kind_of_row;
  Indices first_rows;
  for (std::uint32_t row = 0; row < x.size(); ++row) {
    of_x.add(truth, row, x[row]);
    of_y.add(truth, row, y[row]);
    if (!std::ranges::equal(x[row], y[row])) disputed.push_back(row);
    const auto own = [&](const Ragged<std::uint32_t>& all) {
      return Indices(all[row].begin(), all[row].end());
    };
    const auto [kind, is_new] =
        numbers.try_emplace({own(x), own(y), own(truth.of_row)}, numbers.size());
    if (is_new) first_rows.push_back(row);
    kind_of_row.push_back(kind->second);
  }

  std::vector<double> resampled(samples);
  std::vector<double> swapped(samples);
  parallel_for(samples, [&](std::size_t sample) {
    Random random(mix(seed) + sample);
    std::vector<int> times(first_rows.size());
    for (std::size_t draw = 0; draw < x.size(); ++draw)
      ++times[kind_of_row[random.below(x.size())]];
    Tally a(categories);
    Tally b(categories);
    for (std::size_t kind = 0; kind < times.size(); ++kind) {
      a.add(truth, first_rows[kind], x[first_rows[kind]], times[kind]);
      b.add(truth, first_rows[kind], y[first_rows[kind]], times[kind]);
    }
    resampled[sample] = a.f1(average) - b.f1(average);

    a = of_x;
    b = of_y;
    for (const std::uint32_t row : disputed) {
      if (random.below(2) == 0) continue;
      for (const int sign : {1, -1}) {
        a.add(truth, row, (sign > 0 ? y : x)[row], sign);
        b.add(truth, row, (sign > 0 ? x : y)[row], sign);
      }
    }
    swapped[sample] = a.f1(average) - b.f1(average);
  });
  std::ranges::sort(resampled);
  const double seen = of_x.f1(average) - of_y.f1(average) - 1e-12;
  const double as_high = std::ranges::count_if(swapped, [&](double gain) { return gain >= seen; });
  return {{resampled[samples / 40], resampled[samples - 1 - samples / 40]},
          (as_high + 1) / (samples + 1)};
}

}  // namespace fstore
