#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"
#include "features/parts.h"

// Scores are calibrated by Bayesian logistic regression on held-out documents. A label's log odds
// are a·score ± b·√gap + c, where the gap is its lead over the runner-up or its lag behind the best
// label. The square root fits better than the plain gap, which is overconfident on wide leads.
//
// For a document's best label, each category adds its own intercept, and the probability is
// averaged over the posterior: log odds with variance v are multiplied by 1 / √(1 + πv/8) (MacKay,
// 1992). A fit on few documents therefore gives less extreme probabilities.

namespace fstore {

/// A copy of a part's items, which any thread may then read. It is empty if the part is absent.
template <class T>
std::vector<T> optional_items(const Parts& parts, std::string_view name) {
  if (!parts.has(name)) return {};
  const auto items = parts.get<T>(name).all();
  return {items.begin(), items.end()};
}

class Calibration {
 public:
  using Curve = std::array<double, 3>;  // a, b and c; the first two are 0 or more

  // The next three are stored as their bytes.
  struct Common {
    static constexpr std::string_view element_type = "d";

    Curve best;  // for a document's best label, in a model that has no `Posterior`
    Curve others;
    double excess = 1;  // multiplies the part of the best label's probability that is above a half
  };
  struct Posterior {
    static constexpr std::string_view element_type = "d";

    Curve mean;
    std::array<double, 9> covariance;
  };
  struct Category {
    static constexpr std::string_view element_type = "iff";

    std::uint32_t posterior;  // rare categories share one, and the rest another
    float intercept;
    float variance;  // of the intercept, including drift
  };

  explicit Calibration(const Parts& parts);

  /// Writes probabilities that are monotonic in the scores. With `single_label` they sum to 1.
  /// Otherwise each depends only on the label's own score and the top two. The best label is capped
  /// at `ceiling`, unless it needs more to remain the most probable.
  void apply(std::span<const double> scores, std::uint32_t best_category, double ceiling,
             bool single_label, std::span<double> out) const;

 private:
  Common common_;
  std::vector<Posterior> posteriors_;
  std::vector<Category> categories_;
};

/// Fits on held-out scores, subsampling those at or below `floor`. With little data, the fit stays
/// near a prior curve that has even odds at `natural_threshold`. For `rarities`, see
/// learn/rare_categories.h.
Parts fit_calibration(const Scores& scores, const Labels& truth, std::span<const double> rarities,
                      double floor, double natural_threshold);

}  // namespace fstore
