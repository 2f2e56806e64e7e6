#include "text/spellings.h"

#include <algorithm>

#include "base/grid.h"
#include "base/strings.h"

namespace fstore {

namespace {

/// A name's code points, without the marks that people vary between its words.
std::vector<int> name_letters(std::string_view name) {
  std::vector<int> letters;
  for (std::size_t at = 0; at < name.size();) {
    const int point = next_code_point(name, at);
    if (point != ' ' && point != '_' && point != '-') letters.push_back(point);
  }
  return letters;
}

/// The fewest insertions, deletions, substitutions and swaps of neighbours that turn one text into
/// the other (the optimal string alignment distance).
std::size_t typing_errors(const std::vector<int>& a, const std::vector<int>& b) {
  Grid<std::size_t> cost(3, b.size() + 1);  // the last three rows of the usual table
  for (std::size_t i = 0; i <= a.size(); ++i) {
    const auto row = cost[i % 3];
    const auto above = cost[(i + 2) % 3];
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], cost[(i + 1) % 3][j - 2] + 1);
    }
  }
  return cost[a.size() % 3][b.size()];
}

}  // namespace

std::string_view CategorySpellings::spelling(std::string_view label) {
  if (const auto known = by_label_.find(label); known != by_label_.end()) return known->second;
  const std::string& first =
      by_folded_.try_emplace(fold_case(trim(label), casing_), trim(label)).first->second;
  return by_label_[std::string(label)] = first;
}

std::optional<std::string> CategorySpellings::find(std::string_view label) const {
  const auto found = by_folded_.find(fold_case(trim(label), casing_));
  return found == by_folded_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> CategorySpellings::resembling(std::string_view label) const {
  const std::string folded = fold_case(trim(label), casing_);
  const std::vector<int> typed = name_letters(folded);
  const std::size_t allowed = std::min<std::size_t>((typed.size() + 1) / 4, 3);
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const auto& [name, spelling] : by_folded_) {
    const std::vector<int> letters = name_letters(name);
    const bool may_be_near =
        std::max(letters.size(), typed.size()) <= std::min(letters.size(), typed.size()) + allowed;
    const std::size_t errors = may_be_near ? typing_errors(typed, letters) : allowed + 1;
    const auto inside = std::search(letters.begin(), letters.end(), typed.begin(), typed.end());
    if (errors <= allowed) {
      ranked.emplace_back(errors, spelling);
    } else if (!typed.empty() && inside != letters.end()) {
      ranked.emplace_back(allowed + (inside == letters.begin() ? 1 : 2), spelling);
    }
  }
  std::ranges::sort(ranked);
  std::vector<std::string> names;
  names.reserve(ranked.size());
  for (auto& [errors, name] : ranked) names.push_back(std::move(name));
  return names;
}

}  // namespace fstore
