#pragma once

#include "learn/learner.h"

namespace fstore {

/// Learns rules for each category over the presence of features, ignoring their values. The score
/// is ln((right + ½) / (wrong + ½)) over the training documents of the most precise matching rule.
/// If no rule matches, the counts are those of the training documents that matched none.
struct RulesOptions {
  static constexpr LearnerTraits traits{"rules", Weighting::binary};

  std::size_t passes = 2;

  OptionList options();
  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

}  // namespace fstore
