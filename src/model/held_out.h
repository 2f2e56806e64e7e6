#pragma once

#include "features/vocabulary.h"
#include "learn/learner.h"

namespace fstore {

/// A classifier, and out-of-fold scores on which its decisions can be fitted.
struct HeldOutFit {
  Parts classifier;  // fitted on all the examples
  Indices rows;      // ascending
  Scores scores;     // of `rows`, each by a fit that did not see it
};

/// Holds out the first of four stratified folds. If that has too few labels, as with little data or
/// a rare category, further folds are held out in turn. The examples begin with the training
/// documents, and any after those are never held out.
HeldOutFit fit_with_folds(const Learner& learner, const Examples& examples, const Dataset& training,
                          const FeaturePlan& plan, std::uint32_t seed);

/// The familiarity that each of `rows` would have as a new text, given the `familiarities` of all
/// the rows of `matrix`. A word that only just reached the plan's `min_documents` would then be
/// unknown. The result is empty unless the plan begins with a block of all words.
std::vector<float> familiarities_as_if_new(const FeaturePlan& plan, const Vocabulary& vocabulary,
                                           const SparseMatrix& matrix, const Indices& rows,
                                           std::span<const float> familiarities);

}  // namespace fstore
