#pragma once

#include <vector>

#include "features/parts.h"
#include "features/sparse_matrix.h"

namespace fstore {

/// An inverted index of the matrix's L2-normalised rows. A rare feature has a posting list. A
/// common feature has a dense column instead, which SIMD adds up faster.
Parts neighbour_parts(const SparseMatrix& matrix);

/// The order of neighbours: by falling cosine, then by row.
inline constexpr auto nearer = [](Entry a, Entry b) {
  return a.value > b.value || (a.value == b.value && a.column < b.column);
};

class NeighbourIndex {
 public:
  NeighbourIndex(const Parts& parts, std::size_t rows);

  /// The (row, cosine) of the `count` nearest rows, in no particular order. A row with a cosine of
  /// 0 or less is no neighbour, so there may be fewer.
  std::vector<Entry> nearest(SparseRow features, std::size_t count) const;

 private:
  void fill_cosines(SparseRow features, std::span<float> sums) const;

  std::size_t rows_;
  RaggedArray<Entry> postings_;
  Array<std::uint32_t> common_features_;  // ascending
  Array<float> common_values_;            // a value per row for each of those
};

}  // namespace fstore
