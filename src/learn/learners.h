#pragma once

#include <variant>

#include "learn/bayes.h"
#include "learn/knn.h"
#include "learn/rocchio.h"
#include "learn/rules.h"
#include "learn/svm.h"

namespace fstore {

/// A learner with its options. Every interface offers the learners of this list; the first is the
/// default.
using LearnerOptions = std::variant<SvmOptions, RocchioOptions, KnnOptions, BayesOptions,
                                    LogisticOptions, RulesOptions>;

/// `learner`, followed by the options of all learners. Setting another learner's option throws.
OptionList learner_options(LearnerOptions& learner);

LearnerTraits traits_of(const LearnerOptions& learner);
std::unique_ptr<Learner> make_learner(const LearnerOptions& learner, std::uint32_t seed);

/// A copy with the defaults that depend on other options filled in.
LearnerOptions completed(LearnerOptions learner);

/// The options that the SVM and logistic regression share, completed; empty for other learners.
SvmOptions linear_options(const LearnerOptions& learner);

}  // namespace fstore
