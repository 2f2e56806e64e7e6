#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/labels.h"

namespace fstore {

/// The relative error reduction, (after - before) / (1 - before), or 0 if `before` is 1 (Raskutti,
/// Ferrá and Kowalczyk).
double relative_gain(double before, double after);

struct Interval {
  double low;
  double high;
};

struct Variation {
  double mean;
  double deviation;  // the sample standard deviation; 0 for a single value
};

Variation variation_of(std::span<const double> values);

struct TTest {
  double t;           // infinite if every pair differs by the same non-zero amount
  double p;           // the chance of so high a t if x were no better than y
  Interval interval;  // 95%, of the mean of x − y
};

/// The one-tailed paired t-test that x is greater than y. Nothing for fewer than two pairs, or if
/// a value is not finite. If the pairs are scores of fits whose training sets overlap, pass the
/// size of a test set over that of a training set, for Nadeau and Bengio's (2003) correction.
std::optional<TTest> paired_t_test(std::span<const double> x, std::span<const double> y,
                                   double test_to_training = 0);

/// The 95% confidence interval of a proportion (Wilson, 1927).
Interval wilson_interval(double share, double trials);

/// Fisher's one-tailed exact test: the chance that `a` or more of the a + b hits would fall among
/// the `of_a` trials, if those had the same rate as the `of_b` trials.
double fisher_exact(double a, double of_a, double b, double of_b);

/// The Mann–Whitney test that x tends to be greater than y, by its normal approximation. Ties make
/// it conservative.
struct RankTest {
  double correlation;  // rank-biserial: P(x > y) − P(x < y)
  double error;        // its standard error if x and y are alike

  /// The chance of so high a correlation if the true one were `at_most`.
  double p(double at_most = 0) const;
};

/// Neither list may be empty.
RankTest rank_sum_test(std::vector<double> x, std::span<const double> y);

enum class Average { micro, macro };

/// The uncertainty of F1(x) − F1(y), measured on the same documents.
struct F1Difference {
  Interval interval;  // 95%, from 2,000 bootstrap samples of the documents
  double p;           // one-tailed, from 2,000 random swaps of the two models' labels per document
};

F1Difference test_f1_difference(const Ragged<std::uint32_t>& x, const Ragged<std::uint32_t>& y,
                                const Labels& truth, Average average, std::uint64_t seed = 0);

}  // namespace fstore
