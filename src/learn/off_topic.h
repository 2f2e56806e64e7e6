#pragma once

#include <string_view>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"
#include "features/parts.h"

// Calibration is fitted only on texts that belong to some category, so it can be confident about an
// off-topic text. Such a text has weak evidence, consists mostly of unknown words, or has only
// words that occur in every category. With familiarity as features/vectorizer.h defines it, and
// lowered as learn/specificity.h describes,
//
//   evidence = (best score − mean score of a false label) · ∜familiarity.
//
// If a text has less evidence or less familiarity than nearly all held-out texts, the probability
// of its label is capped. This ceiling falls in proportion to the shortfall, down to the uniform
// probability.

namespace fstore {

class OffTopic {
 public:
  /// Stored as its bytes.
  struct Levels {
    static constexpr std::string_view element_type = "d";

    double false_score;
    double enough_evidence;
    double enough_familiarity;  // 0 if familiarity plays no part
    double even_share;
  };

  /// If the parts have no levels, every ceiling is 1.
  explicit OffTopic(const Parts& parts);

  double ceiling(double best_score, double familiarity) const;

 private:
  std::vector<Levels> levels_;  // one or none
};

constexpr double highest_usual_level = 0.25;

/// The level below which a text is unlike the held-out texts, given a value from 0 to 1 for each of
/// at least one. It is the value that 30 of them fall below, or 15% if there are fewer than 200.
double usual_level(std::vector<float> values);

/// Adds the levels to `parts`, if they can be estimated from the held-out documents.
void fit_off_topic(const Scores& held_out, const Labels& truth, Parts& parts);

}  // namespace fstore
