#include "api/experiment/grid.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/strings.h"

namespace fstore {

namespace {

constexpr std::size_t most_points = 100'000;

using Replacer = std::function<std::string(std::string_view name, std::string_view member)>;

/// Braces around anything but a name, as in JSON, are left as they are.
std::string replace_placeholders(std::string_view text, const Replacer& replace) {
  constexpr std::string_view name_characters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  std::string filled;
  for (std::size_t open = 0; (open = text.find('{')) != text.npos;) {
    filled += text.substr(0, open);
    text.remove_prefix(open + 1);
    const std::size_t end = text.find_first_not_of(name_characters);
    if (end == 0 || end == text.npos || text[end] != '}') {
      filled += '{';
      if (text.starts_with('{')) text.remove_prefix(1);
      continue;
    }
    const std::string_view inside = text.substr(0, end);
    const std::size_t dot = inside.find('.');
    filled += replace(inside.substr(0, dot), dot == inside.npos ? "" : inside.substr(dot + 1));
    text.remove_prefix(end + 1);
  }
  return filled += text;
}

}  // namespace

void Parameter::set(const std::string& text) {
  if (!is_list) {
    choices = {{text}};
    return;
  }
  std::vector<Choice> picked;
  for (const std::string_view item : split(text, ",")) {
    const auto known = std::ranges::find(choices, trim(item), &Choice::text);
    if (known == choices.end() && !choices[0].members.empty()) {
      fail("expected names from the file's list, such as '{}', found '{}'", choices[0].text, item);
    }
    picked.push_back(known == choices.end() ? Choice{std::string(trim(item))} : *known);
  }
  choices = std::move(picked);
}

std::vector<std::string> mentioned_parameters(std::string_view text, const Parameters& parameters) {
  std::vector<std::string> names;
  replace_placeholders(text, [&](std::string_view name, std::string_view member) {
    const auto found = parameters.find(name);
    if (found == parameters.end()) {
      fail("there is no parameter '{}'; add it under [parameters], or write {{{{ for a brace",
           name);
    }
    for (const Parameter::Choice& choice : found->second.choices) {
      if (!member.empty() && !choice.members.contains(member)) {
        fail("the value '{}' of the parameter '{}' has no '{}'", choice.text, name, member);
      }
    }
    return names.emplace_back(name);
  });
  return names;
}

std::vector<GridPoint> GridPoint::all(const std::vector<std::string>& names,
                                      const Parameters& parameters) {
  std::vector<GridPoint> points(1);
  for (const std::string& name : names) {
    if (points[0].chosen_.contains(name)) continue;
    const Parameter& parameter = parameters.at(name);
    if (points.size() * parameter.choices.size() > most_points) {
      fail("the grid has over {}; shorten its lists", counted(most_points, "point"));
    }
    std::vector<GridPoint> longer;
    for (const GridPoint& point : points) {
      for (const Parameter::Choice& choice : parameter.choices) {
        longer.emplace_back(point).chosen_[name] = &choice;
        if (parameter.is_list) longer.back().coordinates_[name] = choice.text;
      }
    }
    points = std::move(longer);
  }
  return points;
}

std::string GridPoint::fill(std::string_view text) const {
  return replace_placeholders(text, [&](std::string_view name, std::string_view member) {
    const Parameter::Choice& choice = *chosen_.at(std::string(name));
    return member.empty() ? choice.text : choice.members.at(std::string(member));
  });
}

}  // namespace fstore
