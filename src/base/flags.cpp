#include "base/flags.h"

#include <algorithm>

#include "base/error.h"
#include "base/numbers.h"
#include "base/strings.h"

namespace fstore {

namespace {

template <class Number>
Number parse(const Flag& option, const std::string& text, Number least, Number most,
             std::string_view kind) {
  const std::optional<Number> value = number_in<Number>(text);
  if (!value || !(*value >= least && *value <= most)) {
    fail("--{}: expected {} from {} to {}, found '{}'", option.name, kind, least, most, text);
  }
  return *value;
}

}  // namespace

FlagList operator+(FlagList left, const FlagList& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

std::string Options::text(const Flag& option) const {
  const auto found = given_.find(option.name);
  return found == given_.end() ? std::string(option.fallback) : found->second;
}

bool Options::flag(const Flag& option) const {
  const std::string value = text(option);
  if (value == "true") return true;
  if (value.empty() || value == "false") return false;
  fail("--{}: expected true or false, found '{}'", option.name, value);
}

std::int64_t Options::integer(const Flag& option, std::int64_t least, std::int64_t most) const {
  return parse(option, text(option), least, most, "a whole number");
}

double Options::number(const Flag& option, double least, double most) const {
  return parse(option, text(option), least, most, "a number");
}

std::size_t Options::choice(const Flag& option) const {
  const auto choices = split(option.value, "|");
  const auto found = std::ranges::find(choices, text(option));
  if (found == choices.end()) {
    fail("--{}: expected one of {}, found '{}'", option.name, join(choices, ", "), text(option));
  }
  return found - choices.begin();
}

std::vector<Options> Options::each(const Flag& option) const {
  std::vector<Options> items;
  const std::string list = text(option);
  for (const std::string_view item : split(list, ","))
    items.emplace_back().set(option, std::string(trim(item)));
  return items;
}

Options& Options::set(const Flag& option, std::string value) {
  given_[std::string(option.name)] = std::move(value);
  return *this;
}

Options& Options::erase(const Flag& option) {
  given_.erase(std::string(option.name));
  return *this;
}

Options Options::only(const FlagList& list) const {
  Options kept;
  for (const Flag& option : list) {
    if (has(option)) kept.set(option, text(option));
  }
  return kept;
}

Options Options::completed(const FlagList& list) const {
  Options all;
  for (const Flag& option : list) {
    if (has(option) || !option.fallback.empty()) all.set(option, text(option));
  }
  return all;
}

}  // namespace fstore
