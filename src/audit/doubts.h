#pragma once

#include <span>
#include <vector>

#include "learn/decision.h"

namespace fstore {

/// A model's uncertainty about an unlabelled document, for active learning.
struct Doubt {
  std::int64_t document_id;
  std::uint32_t category;  // the best one; in multi-label data, the one nearest to even odds
  double score;            // from 0 for no doubt to 1 for a toss-up
};

/// Margin sampling (Scheffer, Decomain and Wrobel 2001): 1 minus the gap between the two highest
/// probabilities or, in multi-label data, between a category's P(yes) and P(no).
Doubt doubt_of(std::int64_t document_id, const Decision& decision, const Scores& scores,
               std::size_t row);

/// Sorts by descending score. Each score is first discounted by the number of higher-ranked
/// documents with the same category, so that a batch from the top covers many categories.
void rank_doubts(std::vector<Doubt>& doubts);

}  // namespace fstore
