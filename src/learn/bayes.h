#pragma once

#include "learn/learner.h"

namespace fstore {

/// Naive Bayes. With P(f | S) = (f's sum in S + smoothing) / (the same, summed over all features),
/// a feature's weight is ln P(f | for) - ln P(f | against):
///
///                               for            against         bias
///   single-label, multinomial   the category   all documents   ln P(category)
///   single-label, complement    all documents  the others      0
///   multi-label, multinomial    the category   the others      ln of the category's odds
///   multi-label, complement     the category   the others      0
///
/// "All documents" is the same for every category, so it changes no ranking; it makes a weight's
/// sign mean something. The complement variant is that of Rennie, Shih, Teevan and Karger (2003).
/// Fitting throws if a feature value is negative.
struct BayesOptions {
  static constexpr LearnerTraits traits{"bayes"};

  bool complement = false;
  double smoothing = 0.01;

  OptionList options();
  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

}  // namespace fstore
