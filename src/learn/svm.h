#pragma once

#include <memory>

#include "learn/learner.h"
#include "learn/name_examples.h"

namespace fstore {

namespace option {
constexpr Flag scaling{"scaling", "category|none",
                       "svm, logistic: scale each term by how well it tells the category from the "
                       "rest; none also makes the next options' defaults those of the plain method",
                       "category"};
constexpr Flag cost{"cost", "C", "svm, logistic: the weight of errors against small weights"};
constexpr Flag balance{"balance", "rare|none", "svm: make errors on rare categories cost more"};
constexpr Flag bias{"bias", "X", "svm, logistic: the value of the constant feature, up to 10"};
constexpr Flag tolerance{"tolerance", "X",
                         "svm, logistic: stop when a pass changes the fit by this share"};
constexpr Flag prune{"prune", "X", "svm, logistic: store no weight smaller than this"};
}  // namespace option

const FlagList& svm_options();

/// The options, with those that were left out set as the learner and the scaling call for.
Options complete_svm(const Options& options);
Options complete_logistic(const Options& options);

/// One squared-hinge SVM per category, each minimising
///   ½(‖w‖² + b²) + C·Σ max(0, 1 − y(w·x + b))².
/// With `--balance rare`, C is multiplied by √(negatives / positives) for a category's own
/// documents, and in multi-label data its score is raised by 0.05·ln(the largest category's size /
/// its own).
std::unique_ptr<Learner> make_svm(const Options& options);

/// One logistic regression per category, with the same options and solver, each minimising
///   ½(‖w‖² + b²) + C·Σ ln(1 + exp(−y(w·x + b))).
std::unique_ptr<Learner> make_logistic(const Options& options);

}  // namespace fstore
