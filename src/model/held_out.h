#pragma once

#include "features/vocabulary.h"
#include "learn/learner.h"

namespace fstore {

/// A classifier, with out-of-fold scores for fitting its thresholds and calibration.
struct HeldOutFit {
  Parts classifier;  // fitted on all the examples
  Indices rows;      // ascending
  Scores scores;     // out-of-fold scores of `rows`
  std::vector<Indices> folds;

  /// Copies the scores of one fold to their places in a table that has a row for each of `rows`.
  void place(const Scores& own, const Indices& fold, Scores& all) const;
};

/// Holds out the first of four stratified folds. If that fold has too few labels, as with little
/// data or a rare category, further folds are held out in turn. `examples` starts with the training
/// documents. Any examples after them are never held out.
HeldOutFit fit_with_folds(const Learner& learner, const Examples& examples, const Dataset& training,
                          const FeaturePlan& plan, std::uint32_t seed);

/// Estimates the familiarity that each of `rows` would have as an unseen text, by treating words
/// that only just reached `min_documents` as unknown. `familiarities` covers every row of `matrix`.
/// The result is empty unless the plan's first block holds all single words.
std::vector<float> familiarities_as_if_new(const FeaturePlan& plan, const Vocabulary& vocabulary,
                                           const SparseMatrix& matrix, const Indices& rows,
                                           std::span<const float> familiarities);

}  // namespace fstore
