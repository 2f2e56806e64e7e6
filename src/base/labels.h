#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/ragged.h"

namespace fstore {

/// Positions of documents within one loaded collection.
using Indices = std::vector<std::uint32_t>;

/// 0, 1, ..., count - 1.
Indices all_rows(std::size_t count);

/// Which categories each document of a collection is in.
struct Labels {
  std::vector<std::string> categories;  // in byte order, unless set by `restricted_to`
  Ragged<std::uint32_t> of_row;         // positions in `categories`, ascending

  /// Builds the table from each document's label names, which may be in any order.
  static Labels of(std::span<const std::vector<std::string>> documents);

  std::size_t rows() const { return of_row.size(); }
  bool has(std::size_t row, std::uint32_t category) const;

  std::vector<std::string> names(std::size_t row) const;

  /// Whether every document has exactly one label.
  bool single() const;

  /// The number of documents in each category.
  std::vector<std::uint32_t> sizes() const;

  /// The rows of each category, ascending.
  std::vector<Indices> members() const;

  /// Keeps only the given rows. All categories are kept, so some may have no documents.
  Labels select(std::span<const std::uint32_t> rows) const;

  /// The categories that have a document.
  std::vector<std::string> used_categories() const;

  /// The same documents under another list of categories, in any order. Other labels are dropped.
  Labels restricted_to(std::vector<std::string> others) const;
};

}  // namespace fstore
