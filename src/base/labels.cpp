#include "base/labels.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace fstore {

Indices all_rows(std::size_t count) {
  Indices rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Labels Labels::of(std::span<const std::vector<std::string>> documents) {
  std::map<std::string_view, std::uint32_t> positions;
  for (const auto& names : documents) {
    for (const std::string& name : names) positions[name];
  }
  Labels labels;
  for (auto& [name, position] : positions) {
    position = labels.categories.size();
    labels.categories.emplace_back(name);
  }
  for (const auto& names : documents) {
    std::set<std::uint32_t> own;
    for (const std::string& name : names) own.insert(positions[name]);
    labels.of_row.add_row(Indices(own.begin(), own.end()));
  }
  return labels;
}

bool Labels::has(std::size_t row, std::uint32_t category) const {
  return std::ranges::binary_search(of_row[row], category);
}

std::vector<std::string> Labels::names(std::size_t row) const {
  std::vector<std::string> own;
  for (const std::uint32_t category : of_row[row]) own.push_back(categories[category]);
  return own;
}

bool Labels::single() const {
  for (std::size_t row = 0; row < rows(); ++row) {
    if (of_row[row].size() != 1) return false;
  }
  return true;
}

std::vector<std::uint32_t> Labels::sizes() const {
  std::vector<std::uint32_t> sizes(categories.size());
  for (const std::uint32_t category : of_row.items) ++sizes[category];
  return sizes;
}

std::vector<Indices> Labels::members() const {
  std::vector<Indices> members(categories.size());
  for (std::uint32_t row = 0; row < rows(); ++row) {
    for (const std::uint32_t category : of_row[row]) members[category].push_back(row);
  }
  return members;
}

Labels Labels::select(std::span<const std::uint32_t> rows) const {
  return {categories, of_row.select(rows)};
}

std::vector<std::string> Labels::used_categories() const {
  const std::vector<std::uint32_t> counts = sizes();
  std::vector<std::string> used;
  for (std::size_t category = 0; category < categories.size(); ++category) {
    if (counts[category] != 0) used.push_back(categories[category]);
  }
  return used;
}

Labels Labels::restricted_to(std::vector<std::string> others) const {
  std::map<std::string_view, std::size_t> places;
  for (const std::string& category : others) places.emplace(category, places.size());
  std::vector<std::size_t> positions;
  for (const std::string& category : categories)
    positions.push_back(places.contains(category) ? places[category] : others.size());
  Labels restricted{std::move(others)};
  for (std::size_t row = 0; row < rows(); ++row) {
    for (const std::uint32_t category : of_row[row]) {
      if (positions[category] == restricted.categories.size()) continue;
      restricted.of_row.items.push_back(positions[category]);
    }
    std::ranges::sort(std::span(restricted.of_row.items).subspan(restricted.of_row.starts.back()));
    restricted.of_row.end_row();
  }
  return restricted;
}

}  // namespace fstore
