#include "store/bulk_insert.h"

#include "base/strings.h"

namespace fstore {

Query& BulkInsert::statement(std::optional<Query>& kept, std::size_t rows) const {
  if (kept) return kept->with();
  const std::string row =
      fmt::format("({})", join(std::vector<std::string_view>(columns_, "?"), ","));
  // OR FAIL, so that SQLite keeps no journal to undo the statement alone.
  return kept.emplace(db_.query(fmt::format("INSERT OR FAIL INTO {} VALUES {}", table_,
                                            join(std::vector<std::string_view>(rows, row), ","))));
}

void BulkInsert::flush() {
  const std::size_t rows = cells_.size() == columns_ * rows_at_once ? rows_at_once : 1;
  for (std::size_t first = 0; first < cells_.size(); first += rows * columns_) {
    Query& insert = statement(rows == 1 ? one_ : many_, rows);
    for (std::size_t i = 0; i < rows * columns_; ++i) {
      if (const auto* text = std::get_if<std::string_view>(&cells_[first + i])) {
        insert.bind(i + 1, Borrowed{*text});
      } else {
        std::visit([&](auto value) { insert.bind(i + 1, value); }, cells_[first + i]);
      }
    }
    insert.run();
  }
  cells_.clear();
}

}  // namespace fstore
