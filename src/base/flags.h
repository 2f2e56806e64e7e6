#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace fstore {

/// One setting, declared once beside the code that reads it. The same declaration gives the flag
/// of the command, its help, and its key in stored runs.
struct Flag {
  std::string_view name;
  std::string_view value;  // "N", or the choices as "a|b|c"; empty for a flag
  std::string_view help;
  std::string_view fallback;
};

using FlagList = std::vector<Flag>;

FlagList operator+(FlagList left, const FlagList& right);

/// The settings that were given, as text. A reader throws, naming the option, if a value is not of
/// its kind or is out of range.
class Options {
 public:
  Options() = default;
  explicit Options(StringMap given) : given_(std::move(given)) {}

  bool has(const Flag& option) const { return given_.contains(option.name); }
  std::string text(const Flag& option) const;
  bool flag(const Flag& option) const;
  std::int64_t integer(const Flag& option, std::int64_t least, std::int64_t most) const;
  double number(const Flag& option, double least, double most) const;

  /// The position of the value among the option's choices.
  std::size_t choice(const Flag& option) const;

  /// For a list such as "1,2": the option with each of those values.
  std::vector<Options> each(const Flag& option) const;

  Options& set(const Flag& option, std::string value);
  Options& erase(const Flag& option);

  /// Only those in the list.
  Options only(const FlagList& list) const;

  /// Those in the list, with the fallbacks written out, so that a stored copy means the same even
  /// if a default changes.
  Options completed(const FlagList& list) const;

  const StringMap& given() const { return given_; }
  bool operator==(const Options&) const = default;

 private:
  StringMap given_;
};

}  // namespace fstore
