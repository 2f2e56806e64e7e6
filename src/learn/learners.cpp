#include "learn/learners.h"

#include <algorithm>

#include "learn/bayes.h"
#include "learn/knn.h"
#include "learn/rocchio.h"
#include "learn/rules.h"
#include "learn/svm.h"

namespace fstore {

namespace {

// In the order of `option::learner`'s choices.
constexpr LearnerKind kinds[] = {
    {svm_options, make_svm, "tfidf", 0, complete_svm},
    {rocchio_options, make_rocchio, "ltc", rocchio_natural_threshold},
    {knn_options, make_knn, "tfidf", knn_natural_threshold},
    {bayes_options, make_bayes, "tfidf", bayes_natural_threshold},
    {svm_options, make_logistic, "tfidf", 0, complete_logistic},
    {rules_options, make_rules, "binary", rules_natural_threshold},
};

}  // namespace

const LearnerKind& learner_kind(const Options& options) {
  return kinds[options.choice(option::learner)];
}

const FlagList& all_learner_options() {
  static const FlagList all = [] {
    FlagList list;
    for (const LearnerKind& kind : kinds) {
      for (const Flag& option : kind.options()) {
        if (std::ranges::count(list, option.name, &Flag::name) == 0) list.push_back(option);
      }
    }
    return list;
  }();
  return all;
}

}  // namespace fstore
