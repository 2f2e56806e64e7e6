#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"
#include "features/parts.h"

// Scores become probabilities by Bayesian logistic regression on held-out documents. A label's log
// odds are a·score ± b·√gap + c, where the gap is its lead over the runner-up or its lag behind the
// best label. The root fits better than the gap itself, which makes wide leads too sure.
//
// For a document's best label, each category adds an intercept of its own, and the probability is
// averaged over what the fit leaves uncertain: log odds with a variance v count for
// 1 / √(1 + πv/8) of their value (MacKay, 1992). So few documents give modest probabilities.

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
    float variance;  // of the intercept, in later documents
  };

  explicit Calibration(const Parts& parts);

  /// A higher score never gets a lower probability. With `single_label` the others share what the
  /// best leaves of 1; without it, only the two best scores bear on another's probability. The best
  /// label gets no more than `ceiling`, unless it needs more to stay the likeliest.
  void apply(std::span<const double> scores, std::uint32_t best_category, double ceiling,
             bool single_label, std::span<double> out) const;

 private:
  Common common_;
  std::vector<Posterior> posteriors_;
  std::vector<Category> categories_;
};

/// Fits on held-out scores, of which those at or below `floor` are only sampled. The fewer there
/// are, the closer it stays to a plain curve with even odds at `natural_threshold`. `rarities` are
/// those of learn/rare_categories.h.
Parts fit_calibration(const Scores& scores, const Labels& truth, std::span<const double> rarities,
                      double floor, double natural_threshold);

}  // namespace fstore
