#pragma once

#include <array>
#include <span>

#include "base/grid.h"
#include "base/labels.h"

namespace fstore {

/// Turns scores into probabilities. A label's log odds are a·score ± b·√gap + c, the gap being its
/// lead over the runner-up or its lag behind the best. The root fits held-out data better than the
/// gap itself, which makes wide leads too sure. All categories share the coefficients, so one with
/// a single example is as safe as any. Stored as its bytes.
struct Calibration {
  static constexpr std::string_view element_type = "d";

  using Curve = std::array<double, 3>;  // a, b and c; the first two are 0 or more

  Curve best;  // for a document's best label
  Curve others;
  double trust = 1;  // multiplies the best label's probability above a half

  /// A higher score never gets a lower probability. With `single_label` the others share what the
  /// best leaves of 1; without it, only the two best scores bear on another's probability.
  void apply(std::span<const double> scores, bool single_label, std::span<double> out) const;
};

/// Fits on held-out scores, of which those at or below `floor` are only sampled. The fewer there
/// are, the closer it stays to a plain curve with even odds at `natural_threshold`.
Calibration fit_calibration(const Scores& scores, const Labels& truth, double floor,
                            double natural_threshold);

}  // namespace fstore
