#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"
#include "features/parts.h"
#include "learn/calibration.h"
#include "learn/off_topic.h"
#include "learn/precisions.h"
#include "learn/thresholds.h"

namespace fstore {

struct Verdict {
  std::uint32_t category;
  double score;  // as the classifier gave it
  double probability;
  bool assigned;
  double ceiling = 1;  // on the probability; below 1 if the text may be off topic
};

/// Whether every score is 0, as for a text in which a model knows nothing. Such scores give no
/// label, and the same probability to every category.
bool says_nothing(std::span<const double> scores);

/// Turns a document's scores into labels and calibrated probabilities. Labels are ranked by score,
/// ties by category. Safe on many threads.
class Decision {
 public:
  explicit Decision(const Parts& parts);

  bool single_label() const { return single_label_; }

  /// Best first.
  std::vector<std::uint32_t> assigned(std::span<const double> scores) const;
  Ragged<std::uint32_t> assign_all(const Scores& scores) const;

  /// Probabilities sum to 1 for single-label data. For multi-label data each is one-vs-rest.
  void probabilities(const Scores& scores, std::size_t row, std::span<double> out) const;

  /// Every assigned label, then the next best until there are `at_least`; best first.
  std::vector<Verdict> verdicts(const Scores& scores, std::size_t row,
                                std::size_t at_least = 0) const;

  /// Whether the label can be assigned when that precision is required in every category.
  bool meets(const Verdict& verdict, double precision) const;

  /// Whether held-out labels ever reached that precision. If not, no label meets it.
  bool can_reach(double precision) const { return precisions_.can_reach(precision); }

 private:
  std::size_t assigned_count(std::span<const double> scores) const;

  bool single_label_;
  Thresholds thresholds_;
  Calibration calibration_;
  OffTopic off_topic_;
  Precisions precisions_;
};

/// Fits thresholds and calibration. A single-label model predicts the top score. A multi-label
/// model has one threshold for all categories and a lower one for a document's best label, both
/// chosen for held-out micro-F1. With too few held-out labels it uses `natural_threshold`, the
/// learner's own decision boundary.
Parts fit_decision(const Scores& held_out, const Labels& held_out_truth, const Labels& training,
                   double natural_threshold, bool with_fitted_thresholds = true);

/// Gives each category its round(share × documents) best documents, ties to the earlier one. Each
/// row's labels come best first.
Ragged<std::uint32_t> assign_proportionally(const Scores& scores, std::span<const double> shares);

}  // namespace fstore
