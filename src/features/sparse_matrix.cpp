#include "features/sparse_matrix.h"

#include <array>
#include <cmath>
#include <numeric>

#include "base/parallel.h"

namespace fstore {

SparseMatrix::SparseMatrix(std::size_t rows, std::size_t columns,
                           const std::function<void(std::size_t, std::vector<Entry>&)>& fill)
    : rows_(rows), columns_(columns) {
  constexpr std::size_t step = 256;
  storage_ = std::make_shared<std::vector<std::vector<Entry>>>(rows / step + 1);
  PerThread<Ragged<Entry>> buffers([] { return Ragged<Entry>(); });
  parallel_ranges(rows, step, [&](std::size_t begin, std::size_t end) {
    Ragged<Entry>& buffer = buffers.local();
    buffer.clear();
    for (std::size_t row = begin; row < end; ++row) {
      fill(row, buffer.items);
      buffer.end_row();
    }
    const SparseRow kept = (*storage_)[begin / step] = buffer.items;
    for (std::size_t i = 0; i < buffer.size(); ++i) {
      rows_[begin + i] = kept.subspan(buffer.starts[i], buffer[i].size());
    }
  });
}

SparseMatrix SparseMatrix::select(std::span<const std::uint32_t> rows) const {
  SparseMatrix selected;
  selected.storage_ = storage_;
  selected.columns_ = columns_;
  selected.rows_.reserve(rows.size());
  for (const std::uint32_t row : rows) selected.rows_.push_back(rows_[row]);
  return selected;
}

std::vector<std::uint32_t> SparseMatrix::column_sizes(std::span<const std::uint32_t> rows) const {
  std::vector<std::uint32_t> sizes(columns_);
  for (const std::uint32_t row : rows) {
    for (const Entry entry : rows_[row]) ++sizes[entry.column];
  }
  return sizes;
}

Ragged<Entry> SparseMatrix::transposed() const {
  Ragged<Entry> result;
  result.starts.assign(columns_ + 1, 0);
  for (const SparseRow row : rows_) {
    for (const Entry entry : row) ++result.starts[entry.column + 1];
  }
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  result.items.resize(result.starts.back());
  std::vector<std::size_t> next = result.starts;
  for (std::uint32_t row = 0; row < rows(); ++row) {
    for (const Entry entry : rows_[row]) result.items[next[entry.column]++] = {row, entry.value};
  }
  return result;
}

float factor_for_length(SparseRow entries, float length) {
  // Four independent sums let the additions overlap.
  std::array<double, 4> sums{};
  for (; entries.size() >= sums.size(); entries = entries.subspan(sums.size())) {
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] += double{entries[i].value} * entries[i].value;
  }
  double squares = sums[0] + sums[1] + sums[2] + sums[3];
  for (const Entry entry : entries) squares += double{entry.value} * entry.value;
  return squares == 0 ? 1 : static_cast<float>(length / std::sqrt(squares));
}

void scale_to_length(std::span<Entry> entries, float length) {
  const float factor = factor_for_length(entries, length);
  for (Entry& entry : entries) entry.value *= factor;
}

}  // namespace fstore
