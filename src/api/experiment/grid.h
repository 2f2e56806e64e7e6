#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace fstore {

/// What `{name}` stands for in a step. A list repeats the step for each of its values.
struct Parameter {
  struct Choice {
    std::string text;
    StringMap members;  // for `{name.member}`
  };

  std::vector<Choice> choices;
  bool is_list = false;

  /// Sets the value from the command line. A list takes comma-separated values. If the list's
  /// choices have members, each value must name one of the existing choices.
  void set(const std::string& text);
};

using Parameters = std::map<std::string, Parameter, std::less<>>;

/// The parameters that a text mentions, in order. Throws if one does not exist.
std::vector<std::string> mentioned_parameters(std::string_view text, const Parameters& parameters);

/// One value for each of some parameters.
class GridPoint {
 public:
  /// The Cartesian product, last parameter varying fastest. The results point into `parameters`.
  static std::vector<GridPoint> all(const std::vector<std::string>& names,
                                    const Parameters& parameters);

  /// The text with each `{name}` and `{name.member}` replaced. `{{` stands for `{`.
  std::string fill(std::string_view text) const;

  /// The value of each list parameter at this point.
  const StringMap& coordinates() const { return coordinates_; }

 private:
  std::map<std::string, const Parameter::Choice*, std::less<>> chosen_;
  StringMap coordinates_;
};

}  // namespace fstore
