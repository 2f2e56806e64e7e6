#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/ragged.h"

namespace fstore {

struct Entry {
  static constexpr std::string_view element_type = "if";

  std::uint32_t column;
  float value;

  bool operator==(const Entry&) const = default;
};

/// The non-zero cells of a row: each column at most once, in no particular order.
using SparseRow = std::span<const Entry>;

/// An immutable matrix of documents by features. Copies and selections share its cells.
class SparseMatrix {
 public:
  SparseMatrix() = default;

  /// Builds the rows in parallel: `fill(row, entries)` appends that row's cells to `entries`.
  SparseMatrix(std::size_t rows, std::size_t columns,
               const std::function<void(std::size_t, std::vector<Entry>&)>& fill);

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return columns_; }
  SparseRow operator[](std::size_t row) const { return rows_[row]; }

  SparseMatrix select(std::span<const std::uint32_t> rows) const;

  /// How many of those rows have each column.
  std::vector<std::uint32_t> column_sizes(std::span<const std::uint32_t> rows) const;

  /// The transpose. Each of its rows lists this matrix's row numbers in ascending order.
  Ragged<Entry> transposed() const;

 private:
  std::shared_ptr<std::vector<std::vector<Entry>>> storage_;
  std::vector<SparseRow> rows_;
  std::size_t columns_ = 0;
};

/// The factor that scales the entries to the L2 norm `length`, or 1 if they are all zero.
float factor_for_length(SparseRow entries, float length = 1);

/// Scales the entries so that their Euclidean length is `length`. Zeros stay zeros.
void scale_to_length(std::span<Entry> entries, float length = 1);

}  // namespace fstore
