#include "learn/dense.h"

#include <algorithm>
#include <cmath>

#include "base/vector_code.h"

namespace fstore {

namespace {

/// Computes Rows × Vectors·Width cells of the product, which stay in registers meanwhile.
template <int Width, int Rows, int Vectors>
[[gnu::always_inline]] inline void multiply_tile(const MatrixView& left, const MatrixView& right,
                                                 std::size_t row, std::size_t column,
                                                 Grid<float>& product) {
  using Floats = typename Simd<Width>::Floats;
  using FloatsAt = typename Simd<Width>::FloatsAt;
  Floats sums[Rows][Vectors] = {};
  const float* factors = left.cells + row * left.between_rows;
  const float* others = right.cells + column;
  for (std::size_t k = 0; k < left.columns; ++k) {
#pragma GCC unroll 4
    for (int i = 0; i < Rows; ++i) {
      const float factor = factors[i * left.between_rows + k * left.between_columns];
#pragma GCC unroll 4
      for (int j = 0; j < Vectors; ++j)
        sums[i][j] +=
            factor * reinterpret_cast<const FloatsAt*>(others + k * right.between_rows)[j];
    }
  }
#pragma GCC unroll 4
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 4
    for (int j = 0; j < Vectors; ++j)
      reinterpret_cast<FloatsAt*>(&product[row + i][column])[j] = sums[i][j];
  }
}

template <int Width, int Vectors>
[[gnu::always_inline]] inline void multiply_columns(const MatrixView& left, const MatrixView& right,
                                                    std::size_t column, Grid<float>& product) {
  constexpr std::size_t step = std::size_t{Width} * Vectors;
  for (; column + step <= right.columns; column += step) {
    std::size_t row = 0;
    for (; row + 4 <= left.rows; row += 4)
      multiply_tile<Width, 4, Vectors>(left, right, row, column, product);
    for (; row < left.rows; ++row)
      multiply_tile<Width, 1, Vectors>(left, right, row, column, product);
  }
  if constexpr (step > column_step)
    multiply_columns<Width, Vectors / 2>(left, right, column, product);
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] void multiply_by_16(const MatrixView& left, const MatrixView& right,
                                               Grid<float>& product) {
  multiply_columns<16, 4>(left, right, 0, product);
}

[[gnu::target("avx2")]] void multiply_by_8(const MatrixView& left, const MatrixView& right,
                                           Grid<float>& product) {
  multiply_columns<8, 2>(left, right, 0, product);
}
#endif

}  // namespace

void multiply(MatrixView left, MatrixView right, Grid<float>& product) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return multiply_by_16(left, right, product);
  if (__builtin_cpu_supports("avx2")) return multiply_by_8(left, right, product);
#endif
  multiply_columns<4, 2>(left, right, 0, product);
}

Grid<float> padded_transpose(MatrixView matrix) {
  Grid<float> result(matrix.columns, padded(matrix.rows));
  for (std::size_t first = 0; first < matrix.rows; first += column_step) {
    const std::size_t end = std::min(first + column_step, matrix.rows);
    for (std::size_t column = 0; column < matrix.columns; ++column) {
      for (std::size_t row = first; row < end; ++row) {
        result[column][row] =
            matrix.cells[row * matrix.between_rows + column * matrix.between_columns];
      }
    }
  }
  return result;
}

void normalise(std::span<float> vector) {
  double squares = 0;
  for (const double value : vector) squares += value * value;
  const double scale = squares > 0 ? 1 / std::sqrt(squares) : 1;
  for (float& value : vector) value = static_cast<float>(value * scale);
}

}  // namespace fstore
