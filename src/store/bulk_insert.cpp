#include "store/bulk_insert.h"

#include <utility>

#include "base/strings.h"

namespace fstore {

Statement& BulkInsert::statement(std::optional<Statement>& kept, std::size_t rows) const {
  if (kept) return kept->with();
  const std::string row =
      fmt::format("({})", join(std::vector<std::string_view>(columns_, "?"), ","));
  // With OR FAIL, SQLite does not need to keep a statement journal.
  return kept.emplace(db_.query(fmt::format("INSERT OR FAIL INTO {} VALUES {}", table_,
                                            join(std::vector<std::string_view>(rows, row), ","))));
}

void BulkInsert::keep(Cell cell) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) texts_[cells_.size()] = *text;
  cells_.push_back(cell);
}

void BulkInsert::flush() {
  const std::size_t rows = cells_.size() == columns_ * rows_at_once ? rows_at_once : 1;
  for (std::size_t first = 0; first < cells_.size(); first += rows * columns_) {
    Statement& insert = statement(rows == 1 ? one_ : many_, rows);
    for (int i = 0; std::cmp_less(i, rows * columns_); ++i) {
      const Cell& cell = cells_[first + i];
      if (std::holds_alternative<std::monostate>(cell)) insert.bind(i + 1);
      if (const auto* whole = std::get_if<std::int64_t>(&cell)) insert.bind(i + 1, *whole);
      if (const auto* real = std::get_if<double>(&cell)) insert.bind(i + 1, *real);
      if (std::holds_alternative<std::string_view>(cell))
        insert.bindNoCopy(i + 1, texts_[first + i]);
    }
    insert.run();
  }
  cells_.clear();
}

}  // namespace fstore
