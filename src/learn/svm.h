#pragma once

#include "learn/adjustment.h"
#include "learn/learner.h"

namespace fstore {

/// One squared-hinge SVM per category, each minimising
///   ½(‖w‖² + b²) + C·Σ max(0, 1 − y(w·x + b))².
/// If `balanced`, C is multiplied by √(negatives / positives) for a category's own documents, and
/// in multi-label data its score is raised by 0.05·ln(the largest category's size / its own).
struct SvmOptions {
  static constexpr LearnerTraits traits{"svm"};

  std::optional<bool> scaled;  // per category, as learn/category_scaling.h describes
  std::optional<double> cost;
  std::optional<bool> balanced;
  std::optional<double> bias;
  std::optional<std::uint32_t> name_examples;
  std::optional<double> tolerance;
  std::optional<double> prune;
  AdjustmentOptions adjustment;

  OptionList options();

  /// Fills in what is unset. Without scaling, the defaults are those of the textbook SVM.
  void complete();

  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

/// One logistic regression per category, with the same options and solver, each minimising
///   ½(‖w‖² + b²) + C·Σ ln(1 + exp(−y(w·x + b))).
struct LogisticOptions : SvmOptions {
  static constexpr LearnerTraits traits{"logistic"};

  void complete();
  std::unique_ptr<Learner> make(std::uint32_t seed) const;
};

}  // namespace fstore
