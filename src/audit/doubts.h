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

/// Margin sampling (Scheffer, Decomain and Wrobel 2001): exp(-gap), for the gap between the two
/// highest scores. Probabilities that were calibrated on a few hard documents rank less well. In
/// multi-label data it is 1 minus the smallest gap between a category's P(yes) and P(no).
Doubt doubt_of(std::int64_t document_id, const Decision& decision, const Scores& scores,
               std::size_t row);

/// Sorts by descending score. Each score is first discounted by the number of higher-ranked
/// documents with the same category, so that a batch from the top covers many categories.
void rank_doubts(std::vector<Doubt>& doubts);

/// Whether the document at this position of a sequence of batches is one of the random share. Every
/// run of positions holds that share, give or take one document.
bool is_random_turn(std::size_t position, double share);

}  // namespace fstore
