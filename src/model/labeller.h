#pragma once

#include <atomic>

#include "model/model.h"

namespace fstore {

/// Which labels to predict. By default, the model's own thresholds and abstention rule decide.
/// Setting any field overrides the model's abstention rule.
struct LabelOptions {
  std::optional<std::size_t> top;
  std::optional<double> min_probability;
  std::optional<double> precision;
  bool proportional = false;

  OptionList options();
  Abstention abstention_for(const Model& model) const;
  bool operator==(const LabelOptions&) const = default;
};

/// One document's labels, best first. There may be none.
struct Prediction : std::vector<Verdict> {
  /// The top category, even if the model abstained. Set only when an abstention rule applies and
  /// the text has a feature that the model knows.
  std::optional<Verdict> guess;
};

/// Turns scores into predictions. The model must outlive it.
class Labeller {
 public:
  Labeller(const Model& model, const LabelOptions& options);

  std::vector<Prediction> label(const Scores& scores) const;

  /// Tells the user how many of the texts so far had no feature that the model knows.
  void note_unknown() const;

 private:
  const Model& model_;
  LabelOptions options_;
  Abstention abstention_;
  mutable std::atomic<std::size_t> unknown_ = 0;
};

}  // namespace fstore
