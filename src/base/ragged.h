#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace fstore {

/// Rows of differing lengths in one array.
template <class T>
struct Ragged {
  std::vector<T> items;
  std::vector<std::size_t> starts{0};  // of each row in `items`, then the end of the last

  std::size_t size() const { return starts.size() - 1; }

  std::span<const T> operator[](std::size_t row) const {
    return {items.data() + starts[row], starts[row + 1] - starts[row]};
  }

  /// Makes a row of the items pushed since the last one.
  void end_row() { starts.push_back(items.size()); }

  void add_row(std::span<const T> row) {
    items.insert(items.end(), row.begin(), row.end());
    end_row();
  }

  /// Keeps the allocated capacity.
  void clear() {
    items.clear();
    starts.resize(1);
  }

  /// A copy of the given rows, in the given order.
  Ragged select(std::span<const std::uint32_t> rows) const {
    Ragged some;
    for (const std::uint32_t row : rows) some.add_row((*this)[row]);
    return some;
  }

  void append(const Ragged& rows) {
    for (std::size_t row = 1; row <= rows.size(); ++row) {
      starts.push_back(items.size() + rows.starts[row]);
    }
    items.insert(items.end(), rows.items.begin(), rows.items.end());
  }

  bool operator==(const Ragged&) const = default;
};

inline std::string_view view_of(std::span<const char> row) { return {row.data(), row.size()}; }

}  // namespace fstore
