// MinHash with banding (Broder 1997; Indyk and Motwani 1998). Two sets with Jaccard index J agree
// on one minimum with probability J, and so share one of b bands of r minima with probability
// 1 − (1 − J^r)^b. Only documents that share a band are compared.

#include "audit/copies.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "base/grid.h"
#include "base/hash.h"
#include "base/parallel.h"

namespace fstore {

namespace {

constexpr std::size_t bands = 16;
constexpr std::size_t reach = 4;  // how many are tried from each end of a crowded bucket
constexpr std::size_t step = 256;

using Shingles = std::vector<std::uint64_t>;  // ascending

/// Hashes of the adjacent pairs of stems. Each field is padded with a marker at both ends.
Shingles shingles_of(const Corpus& corpus, std::size_t row) {
  constexpr std::uint64_t edge = 0xFFFFFFFF;
  Shingles shingles;
  for (const Field field : each_field(Fields::both)) {
    std::uint64_t previous = edge;
    for (const StemId stem : corpus.stems(row, field))
      shingles.push_back(mix(std::exchange(previous, stem) << 32 | stem));
    if (previous != edge) shingles.push_back(mix(previous << 32 | edge));
  }
  std::ranges::sort(shingles);
  shingles.erase(std::unique(shingles.begin(), shingles.end()), shingles.end());
  return shingles;
}

double jaccard(const Shingles& left, const Shingles& right) {
  std::size_t shared = 0;
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    const std::uint64_t a = left[i];
    const std::uint64_t b = right[j];
    shared += a == b;
    i += a <= b;
    j += b <= a;
  }
  return static_cast<double>(shared) / (left.size() + right.size() - shared);
}

/// Minima per band, so that a pair at `least_similarity` matches in about a third of the bands.
std::size_t band_width(double least_similarity) {
  return std::max(1L, std::lround(std::log(3.0) / -std::log(std::min(least_similarity, 0.87))));
}

/// One extra band hashes the whole set, so that an exact copy is not lost in a crowded bucket.
std::uint64_t band_key(const Shingles& shingles, std::size_t band, std::size_t width) {
  std::uint64_t key = 0;
  if (band == bands) {
    for (const std::uint64_t shingle : shingles) key = mix(key ^ shingle);
    return key;
  }
  for (std::size_t i = 0; i < width; ++i) {
    const std::uint64_t multiplier = mix(band * width + i) | 1;
    std::uint64_t least = UINT64_MAX;
    for (const std::uint64_t shingle : shingles) least = std::min(least, shingle * multiplier);
    key = mix(key ^ least);
  }
  return key;
}

/// One band's buckets.
class Buckets {
 public:
  Buckets() = default;

  /// Within a bucket, the rows keep the order that they are given in.
  Buckets(Indices rows, std::span<const std::uint64_t> keys)
      : rows_(std::move(rows)), earlier_(keys.size()) {
    std::ranges::stable_sort(rows_, {}, [&](std::uint32_t row) { return keys[row]; });
    for (std::uint32_t at = 0, first = 0; at < rows_.size(); ++at) {
      if (keys[rows_[at]] != keys[rows_[first]]) first = at;
      earlier_[rows_[at]] = {first, at - first};
    }
  }

  /// Appends the first and the last few of the rows before this one in its bucket.
  void add_candidates(std::uint32_t row, Indices& candidates) const {
    const auto earlier = std::span(rows_).subspan(earlier_[row].first, earlier_[row].second);
    const std::size_t few = std::min(reach, earlier.size());
    for (const auto end : {earlier.first(few), earlier.last(few)})
      candidates.insert(candidates.end(), end.begin(), end.end());
  }

 private:
  Indices rows_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> earlier_;  // by row: a start and a count
};

std::vector<Buckets> fill_buckets(const std::vector<Shingles>& shingles, const Indices& order,
                                  std::size_t width) {
  Grid<std::uint64_t> keys(bands + 1, shingles.size());
  parallel_ranges(shingles.size(), step, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t band = 0; band <= bands; ++band)
        keys[band][row] = band_key(shingles[row], band, width);
    }
  });
  std::vector<Buckets> buckets(bands + 1);
  parallel_for(bands + 1, [&](std::size_t band) { buckets[band] = Buckets(order, keys[band]); });
  return buckets;
}

int worry(const Copy& copy) { return 2 * int{copy.straddles} + int{copy.labels_differ}; }

/// Each copy's original must come before it in the list, if it is in the list at all.
std::vector<Copy> rank_copies(std::vector<Copy> copies, std::size_t rows) {
  Indices group = all_rows(rows);
  Indices sizes(rows, 1);
  for (const Copy& copy : copies) ++sizes[group[copy.row] = group[copy.original]];
  for (Copy& copy : copies) copy.group_size = sizes[group[copy.row]];

  std::ranges::stable_sort(copies, {}, [](const Copy& copy) { return -copy.similarity; });
  std::map<std::pair<std::uint32_t, int>, std::uint32_t> taken;
  Indices turn(rows);
  for (const Copy& copy : copies) turn[copy.row] = taken[{group[copy.row], worry(copy)}]++;
  std::ranges::stable_sort(copies, {}, [&](const Copy& copy) {
    return std::tuple(-worry(copy), turn[copy.row], -copy.similarity, ~copy.group_size);
  });
  return copies;
}

}  // namespace

std::vector<Copy> find_copies(const Corpus& corpus, const Labels& labels,
                              std::span<const Side> sides, double least_similarity) {
  std::vector<Shingles> shingles(corpus.rows());
  parallel_ranges(shingles.size(), step, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) shingles[row] = shingles_of(corpus, row);
  });
  Indices order = all_rows(corpus.rows());
  std::erase_if(order, [&](std::uint32_t row) { return shingles[row].empty(); });
  std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return sides[row]; });
  const std::vector<Buckets> buckets = fill_buckets(shingles, order, band_width(least_similarity));

  const auto worst_copy = [&](std::uint32_t row) {
    Indices candidates;
    for (const Buckets& band : buckets) band.add_candidates(row, candidates);
    std::ranges::sort(candidates);
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    std::optional<Copy> worst;
    for (const std::uint32_t other : candidates) {
      const Copy copy{row, other, jaccard(shingles[row], shingles[other]),
                      sides[row] == Side::held_out && sides[other] == Side::training,
                      sides[row] != Side::unlabelled &&
                          !std::ranges::equal(labels.of_row[row], labels.of_row[other])};
      if (copy.similarity < least_similarity) continue;
      if (!worst ||
          std::pair(worry(copy), copy.similarity) > std::pair(worry(*worst), worst->similarity))
        worst = copy;
    }
    return worst;
  };
  std::vector<std::optional<Copy>> found(order.size());
  parallel_ranges(order.size(), step, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) found[at] = worst_copy(order[at]);
  });
  std::vector<Copy> copies;
  for (const std::optional<Copy>& copy : found) {
    if (copy) copies.push_back(*copy);
  }
  return rank_copies(std::move(copies), corpus.rows());
}

}  // namespace fstore
