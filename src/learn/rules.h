#pragma once

#include "learn/learner.h"

namespace fstore {

/// Learns for each category rules over which features a document has; their values play no part.
/// The score is the log odds of the most precise rule that the document meets, or else of the
/// training documents that met none: ln((right + ½) / (wrong + ½)).
struct RulesOptions {
  static constexpr LearnerTraits traits{"rules", Weighting::binary};

  std::size_t passes = 2;

  OptionList options();
  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

}  // namespace fstore
