#pragma once

#include "base/options.h"
#include "learn/decision.h"

namespace fstore {

OptionList abstention_options(std::optional<double>& min_probability,
                              std::optional<double>& precision);

/// A rule for giving no label instead of an uncertain one. A model may store such a rule, and a
/// caller may override it.
struct Abstention {
  std::optional<double> min_probability;
  std::optional<double> precision;

  OptionList options() { return abstention_options(min_probability, precision); }
  bool any() const { return min_probability || precision; }

  bool allows(const Decision& decision, const Verdict& verdict) const;

  /// The lowest probability at which the category is predicted. Above 1 if it is never predicted.
  double threshold(const Decision& decision, std::uint32_t category) const;

  /// Describes the rule to the user, such as "a label needs a probability of 0.871".
  std::string describe(const Decision& decision, std::size_t categories) const;

  bool operator==(const Abstention&) const = default;
};

}  // namespace fstore
