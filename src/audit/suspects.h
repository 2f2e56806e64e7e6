#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"

// Finds labels that disagree with out-of-fold predictions. Suppose that a fraction ε of labels are
// mistakes, a mistake lands in category c with probability r, and the model gives c a probability
// p. Then the odds that the label c is a mistake are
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

/// The rows whose single label is not the top prediction, most suspect first. Each of `opinions` is
/// one learner's scores, on roughly a log-probability scale. A label of a rare category is listed
/// only if its score is also more typical of documents outside the category than inside it.
std::vector<Suspect> single_label_suspects(std::span<const Scores> opinions, const Labels& labels);

/// The rows that seem to have a wrong or a missing label, each once, most suspect first. The scores
/// are margins, with 0 for even odds.
std::vector<Suspect> multi_label_suspects(Scores scores, const Labels& labels);

/// The rows to leave out of training, ascending: those whose label seems wrong, but never more than
/// half of a category.
Indices distrusted_rows(std::span<const Suspect> suspects, const Labels& labels);

}  // namespace fstore
