#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "store/database.h"

namespace fstore {

/// Inserts rows many to a statement, which spares opening the table and its indexes for each.
/// Texts are not copied, so they must stay put until `flush`. A failure leaves the transaction
/// fit only to be rolled back.
class BulkInsert {
 public:
  using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

  /// `table` may be followed by a list of columns.
  BulkInsert(Database db, std::string table, std::size_t columns)
      : db_(db), table_(std::move(table)), columns_(columns) {}

  template <class... Cells>
  void add(const Cells&... cells) {
    (cells_.emplace_back(cells), ...);
    if (cells_.size() == columns_ * rows_at_once) flush();
  }

  void flush();

 private:
  static constexpr std::size_t rows_at_once = 32;

  Query& statement(std::optional<Query>& kept, std::size_t rows) const;

  Database db_;
  std::string table_;
  std::size_t columns_;
  std::vector<Cell> cells_;
  std::optional<Query> many_;
  std::optional<Query> one_;
};

}  // namespace fstore
