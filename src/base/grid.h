#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fstore {

/// A dense row-major table. Map it with Eigen where there is arithmetic to do.
template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(std::size_t rows, std::size_t columns, T value = {})
      : rows_(rows), columns_(columns), cells_(rows * columns, value) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::span<T> cells() { return cells_; }
  std::span<const T> cells() const { return cells_; }
  std::span<T> operator[](std::size_t row) { return cells().subspan(row * columns_, columns_); }
  std::span<const T> operator[](std::size_t row) const {
    return cells().subspan(row * columns_, columns_);
  }

  /// A copy of the given rows, in the given order.
  Grid select(std::span<const std::uint32_t> rows) const {
    Grid some(0, columns_);
    some.rows_ = rows.size();
    some.cells_.reserve(rows.size() * columns_);
    for (const std::uint32_t row : rows)
      some.cells_.insert(some.cells_.end(), (*this)[row].begin(), (*this)[row].end());
    return some;
  }

  bool operator==(const Grid&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<T> cells_;
};

/// A row per document and a column per category; higher means more likely.
struct Scores : Grid<double> {
  using Grid::Grid;

  /// How much of each row's text the model knew, from 0 to 1. If empty, every row counts as 1.
  std::vector<float> familiarities;

  float familiarity(std::size_t row) const {
    return familiarities.empty() ? 1 : familiarities[row];
  }

  Scores select(std::span<const std::uint32_t> rows) const {
    Scores some;
    static_cast<Grid&>(some) = Grid::select(rows);
    for (const std::uint32_t row : rows) some.familiarities.push_back(familiarity(row));
    return some;
  }
};

}  // namespace fstore
