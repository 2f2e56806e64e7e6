#include "api/report/colours.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/hash.h"

namespace fstore::report {

std::map<std::string, std::string> category_colours(const Labels& labels) {
  constexpr std::array palette{"#2f6fb0", "#e07b39", "#2a9d78", "#b5509c", "#c9a227",
                               "#56b4e9", "#7a5230", "#c0392b", "#5b4bb5", "#8bb83a"};
  const std::vector<std::uint32_t> sizes = labels.sizes();
  Indices largest = all_rows(sizes.size());
  std::ranges::stable_sort(largest, std::greater(), [&](std::uint32_t c) { return sizes[c]; });
  largest.resize(std::min(largest.size(), palette.size()));
  std::ranges::sort(largest);  // so that a change in their sizes changes no colour

  std::map<std::string, std::string> colours;
  std::array<bool, palette.size()> taken{};
  for (const std::uint32_t category : largest) {
    std::size_t place = hash_bytes(labels.categories[category]) % palette.size();
    while (taken[place]) place = (place + 1) % palette.size();
    taken[place] = true;
    colours[labels.categories[category]] = palette[place];
  }
  for (const std::string& name : labels.categories)
    colours.try_emplace(name, fmt::format("hsl({}, 40%, 62%)", hash_bytes(name) % 360));
  return colours;
}

}  // namespace fstore::report
