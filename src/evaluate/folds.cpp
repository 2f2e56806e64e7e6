#include "evaluate/folds.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <tuple>

#include "base/error.h"
#include "base/grid.h"
#include "base/hash.h"

namespace fstore {

namespace {

struct Group {
  std::span<const std::uint32_t> rows;
  std::uint64_t lot;  // its place in the seeded order
  // The size and index of the group's rarest category. "No label" counts as an extra category.
  std::pair<std::uint32_t, std::uint32_t> rarest;
};

/// `rows` is sorted by group.
std::vector<Group> gather(const Labels& labels, std::span<const std::uint64_t> groups,
                          std::span<const std::uint32_t> rows, std::uint64_t seed) {
  const std::vector<std::uint32_t> sizes = labels.sizes();
  std::vector<Group> gathered;
  while (!rows.empty()) {
    const std::uint64_t name = groups[rows.front()];
    const auto end = std::ranges::find_if(rows, [&](auto row) { return groups[row] != name; });
    Group group{{rows.begin(), end},
                mix(name ^ mix(seed)),
                {std::numeric_limits<std::uint32_t>::max(), sizes.size()}};
    for (const std::uint32_t row : group.rows) {
      for (const std::uint32_t category : labels.of_row[row]) {
        group.rarest = std::min(group.rarest, {sizes[category], category});
      }
    }
    gathered.push_back(group);
    rows = rows.subspan(group.rows.size());
  }
  return gathered;
}

}  // namespace

// Groups from rare categories are placed first. Each goes to the fold with the fewest documents of
// the group's rarest category (after Sechidis, Tsoumakas and Vlahavas, 2011).
std::vector<Indices> stratified_folds(const Labels& labels, std::span<const std::uint64_t> groups,
                                      std::size_t count, std::uint64_t seed) {
  if (count == 0) fail("expected at least one fold");
  Indices rows = all_rows(labels.rows());
  std::ranges::sort(rows, {}, [&](std::uint32_t row) { return groups[row]; });
  std::vector<Group> queue = gather(labels, groups, rows, seed);
  std::ranges::sort(queue, {}, [&](const Group& group) {
    return std::tuple(group.rarest, rows.size() - group.rows.size(), group.lot);
  });

  std::vector<Indices> folds(count);
  Grid<std::uint32_t> dealt(labels.categories.size() + 1, count);
  const Indices numbers = all_rows(count);
  for (const Group& group : queue) {
    const std::uint32_t fold = std::ranges::min(numbers, {}, [&](std::uint32_t number) {
      return std::pair(dealt[group.rarest.second][number], folds[number].size());
    });
    for (const std::uint32_t row : group.rows) {
      folds[fold].push_back(row);
      for (const std::uint32_t category : labels.of_row[row]) ++dealt[category][fold];
    }
  }
  for (Indices& fold : folds) std::ranges::sort(fold);
  return folds;
}

std::vector<Fold> make_folds(const Dataset& training, std::size_t count, std::uint64_t seed) {
  std::vector<Fold> folds;
  for (Indices& rows : stratified_folds(training.labels, training.text_hashes, count, seed)) {
    if (!rows.empty() && rows.size() < training.rows())
      folds.push_back({other_rows(training.rows(), rows), std::move(rows)});
  }
  return folds;
}

Indices other_rows(std::size_t count, std::span<const std::uint32_t> rows) {
  Indices others;
  std::ranges::set_difference(all_rows(count), rows, std::back_inserter(others));
  return others;
}

}  // namespace fstore
