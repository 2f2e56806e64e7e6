#pragma once

#include <cstddef>

#include "base/grid.h"

// Products of dense matrices. Each cell is summed in one fixed order without fused multiply-adds,
// so it is the same on every processor. A BLAS does not promise that, and gradient descent would
// magnify its rounding differences into another model.

namespace fstore {

/// The columns of a product's right-hand side come in multiples of this.
constexpr std::size_t column_step = 16;

constexpr std::size_t padded(std::size_t columns) {
  return (columns + column_step - 1) / column_step * column_step;
}

/// Cells that belong to someone else.
struct MatrixView {
  const float* cells;
  std::size_t rows;
  std::size_t columns;
  std::size_t between_rows = columns;
  std::size_t between_columns = 1;

  static MatrixView of(const Grid<float>& grid) {
    return {grid.cells().data(), grid.rows(), grid.columns()};
  }

  MatrixView transposed() const { return {cells, columns, rows, between_columns, between_rows}; }
  MatrixView slice(std::size_t first_row, std::size_t count) const {
    return {cells + first_row * between_rows, count, columns, between_rows, between_columns};
  }
  MatrixView first_columns(std::size_t count) const {
    return {cells, rows, count, between_rows, between_columns};
  }
};

/// Writes left × right to the top left corner of `product`, on the calling thread. `right` must not
/// be transposed.
void multiply(MatrixView left, MatrixView right, Grid<float>& product);

/// The transpose, with zeros added to fill its rows to a multiple of `column_step`.
Grid<float> padded_transpose(MatrixView matrix);

/// Scales a vector to length 1. Zeros stay zeros.
void normalise(std::span<float> vector);

}  // namespace fstore
