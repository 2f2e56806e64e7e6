#include "terms/measures.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>

#include "base/numbers.h"

namespace fstore {

namespace {

/// x·ln(x/y)
double x_log_ratio(double x, double y) { return x == 0 || y == 0 ? 0 : x * std::log(x / y); }

double documents(double a, double b, double /*c*/, double /*d*/) { return a + b; }

/// P(term | category)
double df(double a, double /*b*/, double c, double /*d*/) { return ratio(a, a + c); }

/// The category's half of the mutual information, as Caropreso, Matwin and Sebastiani have it:
/// (a/N)·ln(aN / ((a+c)(a+b))) + (c/N)·ln(cN / ((a+c)(c+d)))
double ig(double a, double b, double c, double d) {
  const double n = a + b + c + d;
  return ratio(x_log_ratio(a * n, (a + c) * (a + b)) + x_log_ratio(c * n, (a + c) * (c + d)),
               n * n);
}

/// N(ad − bc)² / ((a+b)(c+d)(a+c)(b+d))
double chi2(double a, double b, double c, double d) {
  const double difference = a * d - b * c;
  return ratio((a + b + c + d) * difference * difference, (a + b) * (c + d) * (a + c) * (b + d));
}

/// ad / ((b+1)(c+1)). Adding ½ to every cell instead would favour absent terms.
double odds_ratio(double a, double b, double c, double d) { return a * d / ((b + 1) * (c + 1)); }

/// Both halves of the mutual information, in nats.
double mutual_information(double a, double b, double c, double d) {
  return ig(a, b, c, d) + ig(b, a, d, c);
}

/// Dunning's log-likelihood ratio: 2·Σ observed·ln(observed / expected).
double document_g2(double a, double b, double c, double d) {
  return 2 * (a + b + c + d) * mutual_information(a, b, c, d);
}

/// Forman's bi-normal separation: |F⁻¹(a/(a+c)) − F⁻¹(b/(b+d))|, F being the standard normal
/// distribution, with the rates kept within [.0005, .9995].
double bi_normal_separation(double a, double b, double c, double d) {
  if (a + c == 0 || b + d == 0) return 0;
  const auto quantile = [](double rate) {
    return boost::math::quantile(boost::math::normal(), std::clamp(rate, 0.0005, 0.9995));
  };
  return std::abs(quantile(a / (a + c)) - quantile(b / (b + d)));
}

/// The z-score of the log odds ratio, after Monroe, Colaresi and Quinn. Each side gets a prior of
/// N/10 documents that hold the term at its overall rate.
double log_odds(double a, double b, double c, double d) {
  if (a + b == 0 || c + d == 0) return 0;
  const double with = (a + b) / 10;
  const double without = (c + d) / 10;
  return std::log((a + with) * (d + without) / ((b + with) * (c + without))) /
         std::sqrt(1 / (a + with) + 1 / (b + with) + 1 / (c + without) + 1 / (d + without));
}

/// Bouma's normalised pointwise mutual information: ln(aN / ((a+b)(a+c))) / ln(N/a). From −1 for
/// never together to 1 for only together.
double npmi(double a, double b, double c, double d) {
  if (a + b == 0 || a + c == 0) return 0;
  if (a == 0) return -1;
  const double n = a + b + c + d;
  return ratio(std::log(a * n / ((a + b) * (a + c))), std::log(n / a));
}

constexpr NamedMeasure measures[] = {
    {"documents", "", documents},
    {"df", "fs_df", df},
    {"ig", "fs_ig", ig},
    {"chi2", "fs_chi2", chi2},
    {"or", "fs_or", odds_ratio},
    {"mi", "fs_mi", mutual_information},
    {"g2", "fs_document_g2", document_g2},
    {"bns", "fs_bns", bi_normal_separation, true},
    {"logodds", "fs_logodds", log_odds},
    {"npmi", "fs_npmi", npmi},
};

}  // namespace

std::span<const NamedMeasure> named_measures() { return measures; }

const NamedMeasure* find_measure(std::string_view name) {
  const auto* found = std::ranges::find(measures, name, &NamedMeasure::name);
  return found == std::end(measures) ? nullptr : found;
}

double novelty_g2(double ci, double c, double bi, double b) {
  if (c == 0 || b == 0 || ci * b < bi * c) return 0;
  // The same sum, grouped so that no large terms cancel.
  const double rate = (ci + bi) / (c + b);
  return x_log_ratio(ci, c * rate) + x_log_ratio(bi, b * rate);
}

}  // namespace fstore
