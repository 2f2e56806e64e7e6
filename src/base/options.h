#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "base/numbers.h"

// The library takes its settings as plain structs. A struct's `options()` names its fields, so
// that every interface, and the table `runs`, reads and writes them as text in the same way:
//
//   struct Knn {
//     int neighbours = 30;
//     OptionList options() { return {number_option("neighbours", "K", "...", neighbours, 1, 99)}; }
//   };

namespace fstore {

/// The name of one field of a struct, and its conversion to and from text. It refers to the field,
/// so it must not outlive the struct.
struct Option {
  std::string_view name;
  std::string value;  // a placeholder such as "N", or the choices as "a|b|c"; empty for a flag
  std::string_view help;
  std::function<void(const std::string&)> parse;  // throws if the text is invalid
  // Returns nullopt if the field is unset, empty or false. Only stored options need to set this.
  std::function<std::optional<std::string>()> format = [] { return std::nullopt; };
  std::string fallback = format().value_or("");  // the field's initial value
};

using OptionList = std::vector<Option>;

OptionList operator+(OptionList left, const OptionList& right);

/// An invalid option value. The message starts with the option's name.
struct OptionError : Error {
  OptionError(std::string_view name, std::string_view problem)
      : Error(fmt::format("{}: {}", name, problem)), name(name) {}

  std::string name;
};

/// Sets the fields, in the order of the list. Throws if a name is not in the list.
void parse_options(const OptionList& options, const StringMap& given);

/// Formats every field that is set. Defaults are included in case a later version changes them.
StringMap format_options(const OptionList& options);

template <class Settings>
Settings parse_options(const StringMap& given) {
  Settings settings;
  parse_options(settings.options(), given);
  return settings;
}

template <class Settings>
StringMap format_options(Settings settings) {
  return format_options(settings.options());
}

/// Makes an option from a parser and a formatter. The field may be a std::optional.
template <class Field, class Parse, class Format>
Option make_option(std::string_view name, std::string_view value, std::string_view help,
                   Field& field, Parse parse, Format format) {
  return {name, std::string(value), help,
          [&field, parse](const std::string& text) { field = parse(text); },
          [&field, format]() -> std::optional<std::string> {
            if constexpr (requires { field.has_value(); }) {
              return field ? std::optional<std::string>(format(*field)) : std::nullopt;
            } else {
              return format(field);
            }
          }};
}

Option flag_option(std::string_view name, std::string_view help, bool& field);
Option text_option(std::string_view name, std::string_view value, std::string_view help,
                   std::string& field);
Option text_option(std::string_view name, std::string_view value, std::string_view help,
                   std::optional<std::string>& field);

/// Throws unless the text is a number from `least` to `most`.
template <class Number>
Number parse_number(std::string_view text, Number least, Number most) {
  const std::optional<Number> value = number_in<Number>(text);
  if (value && *value >= least && *value <= most) return *value;
  fail("expected a {}number from {} to {}, found '{}'", std::is_integral_v<Number> ? "whole " : "",
       least, most, text);
}

template <class Field>
Option number_option(std::string_view name, std::string_view value, std::string_view help,
                     Field& field, double least, double most) {
  using Number = typename decltype(std::optional(field))::value_type;
  return make_option(
      name, value, help, field,
      [=](const std::string& text) { return parse_number<Number>(text, least, most); },
      [](Number number) { return fmt::format("{}", number); });
}

/// A named value of an enumerated option.
template <class T>
struct Choice {
  std::string_view name;
  T value;
};

template <class T, std::size_t Count>
std::string choice_names(const Choice<T> (&choices)[Count], std::string_view separator) {
  std::string names;
  for (const Choice<T>& choice : choices) (names += names.empty() ? "" : separator) += choice.name;
  return names;
}

template <class T, std::size_t Count>
T parse_choice(const Choice<T> (&choices)[Count], std::string_view name) {
  const auto* found = std::ranges::find(choices, name, &Choice<T>::name);
  if (found != std::end(choices)) return found->value;
  fail("expected one of {}, found '{}'", choice_names(choices, ", "), name);
}

template <class T, std::size_t Count>
std::string choice_name(const Choice<T> (&choices)[Count], T value) {
  return std::string(std::ranges::find(choices, value, &Choice<T>::value)->name);
}

/// `choices` must be static.
template <class Field, class T, std::size_t Count>
Option choice_option(std::string_view name, std::string_view help, Field& field,
                     const Choice<T> (&choices)[Count]) {
  return make_option(
      name, choice_names(choices, "|"), help, field,
      [&choices](const std::string& text) { return parse_choice(choices, text); },
      [&choices](T value) { return choice_name(choices, value); });
}

constexpr std::int64_t no_limit = 2'000'000'000;

/// `limit`: a whole number, or `all` for `no_limit`.
template <class Field>
Option limit_option(std::string_view help, Field& field, std::int64_t least) {
  return make_option(
      "limit", "N", help, field,
      [=](const std::string& text) {
        return text == "all" ? no_limit : parse_number(text, least, no_limit);
      },
      [](std::int64_t limit) { return limit == no_limit ? "all" : std::to_string(limit); });
}

Option seed_option(std::uint32_t& seed);

}  // namespace fstore
