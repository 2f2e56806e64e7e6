#pragma once

#include <memory>
#include <string_view>

#include "learn/learner.h"

namespace fstore {

namespace option {
constexpr Flag learner{"learner", "svm|rocchio|knn|bayes|logistic|rules", "The learning method",
                       "svm"};
}

struct LearnerKind {
  const FlagList& (*options)();
  std::unique_ptr<Learner> (*make)(const Options&);
  std::string_view weighting;                     // unless the user names another
  double natural_threshold;                       // the score at which the method itself says yes
  Options (*complete)(const Options&) = nullptr;  // sets defaults that depend on other options
};

/// The one that `option::learner` names.
const LearnerKind& learner_kind(const Options& options);

/// The options of every learner, each once.
const FlagList& all_learner_options();

}  // namespace fstore
