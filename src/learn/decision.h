#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"
#include "features/parts.h"
#include "learn/calibration.h"
#include "learn/thresholds.h"

namespace fstore {

struct Verdict {
  std::uint32_t category;
  double score;  // as the classifier gave it
  double probability;
  bool assigned;
};

/// Whether every score is 0, as for a text in which a model knows nothing. Such scores give no
/// label, and the same probability to every category.
bool says_nothing(std::span<const double> scores);

/// Turns a document's scores into labels and calibrated probabilities. Labels are ranked by score,
/// ties by category. Safe on many threads.
class Decision {
 public:
  /// A probability, and the precision of the held-out assigned labels that reached it. One
  /// more mistake is counted than was seen, so that a few lucky documents promise little.
  struct OperatingPoint {
    static constexpr std::string_view element_type = "d";

    double probability;
    double precision;
  };

  explicit Decision(const Parts& parts);

  bool single_label() const { return single_label_; }

  /// Best first.
  std::vector<std::uint32_t> assigned(std::span<const double> scores) const;
  Ragged<std::uint32_t> assign_all(const Scores& scores) const;

  /// They add up to 1 for single-label data; otherwise each is that of its label alone.
  void probabilities(std::span<const double> scores, std::span<double> out) const;

  /// Every assigned label, then the next best until there are `at_least`; best first.
  std::vector<Verdict> verdicts(std::span<const double> scores, std::size_t at_least = 0) const;

  /// The lowest probability at which held-out assigned labels reached that precision; above 1 if
  /// they never did.
  double probability_for_precision(double precision) const;

 private:
  std::size_t assigned_count(std::span<const double> scores) const;

  bool single_label_;
  Thresholds thresholds_;
  Calibration calibration_;
  std::vector<OperatingPoint> operating_points_;  // by rising probability and precision
};

/// Single-label training data takes the best score. Otherwise one cut serves all categories, and a
/// lower one a document's best label, chosen for held-out micro-F1. With too few held-out labels to
/// go by, or none, the cut is `natural_threshold`: the score at which the learner itself would say
/// yes.
Parts fit_decision(const Scores& held_out, const Labels& held_out_truth, const Labels& training,
                   double natural_threshold, bool with_fitted_thresholds = true);

/// Gives each category its round(share × documents) best documents, ties to the earlier one. Each
/// row's labels come best first.
Ragged<std::uint32_t> assign_proportionally(const Scores& scores, std::span<const double> shares);

}  // namespace fstore
