#pragma once

#include "learn/learner.h"

namespace fstore {

/// A category's profile is beta × the mean of its documents - gamma × the mean of the others, with
/// negative weights set to 0. The score is the cosine of document and profile.
struct RocchioOptions {
  // Cosines have no natural threshold. 0.25 is used only if there is too little data to fit one.
  static constexpr LearnerTraits traits{"rocchio", Weighting::ltc, 0.25};

  double beta = 16;
  double gamma = 4;

  OptionList options();
  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

}  // namespace fstore
