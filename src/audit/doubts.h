#pragma once

#include <span>
#include <vector>

#include "learn/decision.h"

namespace fstore {

/// What a model is least sure of in an unlabelled document.
struct Doubt {
  std::int64_t document_id;
  std::uint32_t category;  // the best one; in multi-label data, the one nearest to even odds
  double score;            // from 0 for no doubt to 1 for a toss-up
};

/// Margin sampling (Scheffer, Decomain and Wrobel 2001): 1 less the gap between the probabilities
/// of the two best categories, or, in multi-label data, between a category's yes and its no.
Doubt doubt_of(std::int64_t document_id, const Decision& decision, const Scores& scores,
               std::size_t row);

/// Sorts by score, after lowering each for the greater doubts about the same category, so that a
/// batch from the top covers many.
void rank_doubts(std::vector<Doubt>& doubts);

}  // namespace fstore
