#include "learn/neighbours.h"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "base/vector_code.h"

namespace fstore {

namespace {

constexpr std::size_t common_share = 8;  // a feature is common if over 1/8 of the rows have it

struct Multiple {
  const float* values;
  float factor;
};

/// Works on 64 sums at a time, so that they stay in registers.
FSTORE_VECTOR_CODE void sum_multiples(std::span<const Multiple> multiples, std::span<float> sums) {
  constexpr std::size_t stretch = 64;
  const auto sum_from = [&](std::size_t first, auto count) {
    std::array<float, stretch> sum{};
    for (const auto [values, factor] : multiples) {
      for (std::size_t i = 0; i < count; ++i) sum[i] += factor * values[first + i];
    }
    std::copy_n(sum.begin(), std::size_t{count}, sums.begin() + first);
  };
  std::size_t first = 0;
  for (; first + stretch <= sums.size(); first += stretch)
    sum_from(first, std::integral_constant<std::size_t, stretch>());
  sum_from(first, sums.size() - first);
}

/// The highest of values[i], values[i + width], values[i + 2·width]... for each i, and at least 0.
FSTORE_VECTOR_CODE void fold_maxima(std::span<const float> values, std::span<float> maxima) {
  while (!values.empty()) {
    const std::size_t count = std::min(values.size(), maxima.size());
    for (std::size_t i = 0; i < count; ++i)
      maxima[i] = values[i] > maxima[i] ? values[i] : maxima[i];
    values = values.subspan(count);
  }
}

/// Appends the positions first, first + step... whose value is above `bound`. To avoid a branch, it
/// writes every position and advances the output only for those that pass.
void gather_above(std::span<const float> values, std::size_t first, std::size_t step, float bound,
                  std::vector<Entry>& found) {
  std::size_t end = found.size();
  found.resize(end + values.size() / step + 1);
  for (std::size_t i = first; i < values.size(); i += step) {
    found[end] = {static_cast<std::uint32_t>(i), values[i]};
    end += values[i] > bound ? 1 : 0;
  }
  found.resize(end);
}

/// The top `count` positive values. The values are split into groups, and the count-th highest
/// group maximum is a lower bound on the results. Only groups above that bound are searched.
std::vector<Entry> highest(std::span<const float> values, std::size_t count) {
  const auto whole_vectors = [](std::size_t size) { return (size / 16 + 1) * 16; };
  std::vector<float> coarse(whole_vectors(2 * count));
  std::vector<float> fine(std::max(coarse.size(), whole_vectors(values.size() / 16)));
  fold_maxima(values, fine);
  fold_maxima(fine, coarse);
  std::ranges::nth_element(coarse, coarse.begin() + count - 1, std::greater());
  const float bound = coarse[count - 1];

  std::vector<Entry> groups;
  gather_above(fine, 0, 1, bound, groups);
  std::vector<Entry> found;
  found.reserve(4 * count);
  for (const Entry group : groups) gather_above(values, group.column, fine.size(), bound, found);
  for (std::uint32_t i = 0; bound > 0 && found.size() < count && i < values.size(); ++i) {
    if (values[i] == bound) found.push_back({i, bound});
  }
  if (found.size() > count) {
    std::ranges::nth_element(found, found.begin() + count, nearer);
    found.resize(count);
  }
  return found;
}

}  // namespace

Parts neighbour_parts(const SparseMatrix& matrix) {
  std::vector<float> factors(matrix.rows());
  for (std::size_t row = 0; row < matrix.rows(); ++row)
    factors[row] = factor_for_length(matrix[row]);

  // Move common features to dense columns, and compact the other postings in place.
  Ragged<Entry> postings = matrix.transposed();
  std::vector<std::uint32_t> common_features;
  std::vector<float> common_values;
  std::size_t kept = 0;
  for (std::uint32_t feature = 0; feature < matrix.columns(); ++feature) {
    const SparseRow own = postings[feature];
    postings.starts[feature] = kept;
    if (own.size() * common_share > matrix.rows()) {
      common_features.push_back(feature);
      common_values.resize(common_values.size() + matrix.rows());
      const auto values = std::span(common_values).last(matrix.rows());
      for (const Entry cell : own) values[cell.column] = cell.value * factors[cell.column];
    } else {
      for (const Entry cell : own)
        postings.items[kept++] = {cell.column, cell.value * factors[cell.column]};
    }
  }
  postings.starts.back() = kept;
  postings.items.resize(kept);

  Parts parts;
  parts.put_ragged("postings", std::move(postings));
  parts.put("common_features", std::move(common_features));
  parts.put("common_values", std::move(common_values));
  return parts;
}

NeighbourIndex::NeighbourIndex(const Parts& parts, std::size_t rows)
    : rows_(rows),
      postings_(parts.get_ragged<Entry>("postings")),
      common_features_(parts.get<std::uint32_t>("common_features")),
      common_values_(parts.get<float>("common_values")) {}

void NeighbourIndex::fill_cosines(SparseRow features, std::span<float> sums) const {
  const float factor = factor_for_length(features);
  const auto common = common_features_.all();
  std::vector<Multiple> multiples;
  for (const Entry feature : features) {
    const auto found = std::ranges::lower_bound(common, feature.column);
    if (found == common.end() || *found != feature.column) continue;
    multiples.push_back({common_values_.slice((found - common.begin()) * rows_, rows_).data(),
                         feature.value * factor});
  }
  sum_multiples(multiples, sums);

  for (const Entry feature : features) {
    const float value = feature.value * factor;
    for (const Entry posting : postings_[feature.column]) {
      if (posting.column >= sums.size()) damaged_model();
      sums[posting.column] += value * posting.value;
    }
  }
}

std::vector<Entry> NeighbourIndex::nearest(SparseRow features, std::size_t count) const {
  count = std::min(count, rows_);
  if (count == 0 || features.empty()) return {};
  const auto cosines = std::make_unique_for_overwrite<float[]>(rows_);
  fill_cosines(features, {cosines.get(), rows_});
  return highest({cosines.get(), rows_}, count);
}

}  // namespace fstore
