#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/connection.h"

namespace fstore {

/// Inserts many rows per statement, to avoid opening the table and its indexes for each row. Call
/// `flush` after the last row. After a failure, the transaction must be rolled back.
class BulkInsert {
 public:
  using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

  /// `table` may be followed by a list of columns.
  BulkInsert(Connection& db, std::string table, std::size_t columns)
      : db_(db), table_(std::move(table)), columns_(columns), texts_(columns * rows_at_once) {}

  template <class... Cells>
  void add(const Cells&... cells) {
    (keep(cells), ...);
    if (cells_.size() == columns_ * rows_at_once) flush();
  }

  void flush();

 private:
  static constexpr std::size_t rows_at_once = 32;

  void keep(Cell cell);
  Statement& statement(std::optional<Statement>& kept, std::size_t rows) const;

  Connection& db_;
  std::string table_;
  std::size_t columns_;
  std::vector<Cell> cells_;
  std::vector<std::string> texts_;  // a copy of each cell that is a text
  std::optional<Statement> many_;
  std::optional<Statement> one_;
};

}  // namespace fstore
