#pragma once

#include <atomic>

#include "model/model.h"

namespace fstore {

/// Which labels to give. By default they are those that the model assigns, under its own rule of
/// abstention. Setting any field puts that rule aside.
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
  /// The best category, given or not. Set if a rule of abstention is in force, unless the model
  /// knows nothing in the text.
  std::optional<Verdict> guess;
};

/// Turns scores into predictions. The model must outlive it.
class Labeller {
 public:
  Labeller(const Model& model, const LabelOptions& options);

  std::vector<Prediction> label(const Scores& scores) const;

  /// Notes how many of the texts so far had no feature that the model knows.
  void note_unknown() const;

 private:
  const Model& model_;
  LabelOptions options_;
  Abstention abstention_;
  mutable std::atomic<std::size_t> unknown_ = 0;
};

}  // namespace fstore
