#pragma once

#include "learn/learner.h"

namespace fstore {

/// Scores Σ y·cosine over the K nearest training documents, y being 1 for one in the category and
/// -1 for the others. Among equally near documents the earlier count. A document that shares no
/// feature with any scores -K: with the empty sum it would outrank every document that has a
/// minority of votes. `explain` gives the neighbours, nearest first.
struct KnnOptions {
  static constexpr LearnerTraits traits{"knn"};

  std::uint32_t neighbours = 30;

  OptionList options();
  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

}  // namespace fstore
