#pragma once

#include "base/options.h"
#include "learn/decision.h"

namespace fstore {

OptionList abstention_options(std::optional<double>& min_probability,
                              std::optional<double>& precision);

/// When to give no label rather than a doubtful one. A model may carry such a rule, and a caller
/// may set another.
struct Abstention {
  std::optional<double> min_probability;
  std::optional<double> precision;

  OptionList options() { return abstention_options(min_probability, precision); }
  bool any() const { return min_probability || precision; }

  bool allows(const Decision& decision, const Verdict& verdict) const;

  /// The lowest probability with which a category's label is given; above 1 if it never is.
  double threshold(const Decision& decision, std::uint32_t category) const;

  /// For a note: "a label needs a probability of 0.871".
  std::string describe(const Decision& decision, std::size_t categories) const;

  bool operator==(const Abstention&) const = default;
};

}  // namespace fstore
