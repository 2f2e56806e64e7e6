#pragma once

#include "learn/learner.h"

namespace fstore {

/// Scores Σ y·cosine over the K nearest training documents, where y is 1 for a neighbour in the
/// category and -1 otherwise. Ties go to the earlier document. A document with no neighbours scores
/// -K, because a score of 0 would outrank every document that has a minority of the votes.
/// `explain` gives the neighbours, nearest first.
struct KnnOptions {
  static constexpr LearnerTraits traits{"knn"};

  std::uint32_t neighbours = 30;

  OptionList options();
  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

}  // namespace fstore
