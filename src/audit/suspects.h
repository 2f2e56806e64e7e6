#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"

// Labels that disagree with models which never saw them. If a share ε of labels are mistakes, a
// mistake lands in category c with chance r, and the text gives c a probability p, then the odds
// that the label c is a mistake are
//   ε/(1 − ε) · r/(1 − r) · (1 − p)/p,
// and the odds that it is missing by mistake are ε/(1 − ε) · p/(1 − p).

namespace fstore {

/// The score of a category that the model did not know. Such a label is never suspected.
constexpr double no_opinion = -std::numeric_limits<double>::infinity();

struct Suspect {
  std::uint32_t row;
  std::optional<std::uint32_t> given;      // a label that seems wrong
  std::optional<std::uint32_t> suggested;  // one that seems to be missing
  double score;                            // the chance of a mistake, if ε is 5%
};

/// The rows whose one label is not the best category, most suspect first. Each opinion holds one
/// learner's scores, on about the scale of log probabilities. A label of a rare category is listed
/// only if its score is also more typical of other documents than of the category's own.
std::vector<Suspect> single_label_suspects(std::span<const Scores> opinions, const Labels& labels);

/// The rows with a label that the text speaks against or a category that it speaks for, each once,
/// most suspect first. The scores are margins, with 0 for even odds.
std::vector<Suspect> multi_label_suspects(Scores scores, const Labels& labels);

/// The ascending rows that are better left out of training: those whose label the text speaks
/// against, but never more than half of a category.
Indices distrusted_rows(std::span<const Suspect> suspects, const Labels& labels);

}  // namespace fstore
