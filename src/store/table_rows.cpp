#include "store/table_rows.h"

namespace fstore {

void insert_rows(Connection& db, std::string_view name, const Table& table) {
  Statement insert =
      db.query(fmt::format("INSERT INTO {} ({}) VALUES ({})", name, join(table.columns, ", "),
                           join(std::vector<std::string_view>(table.columns.size(), "?"), ", ")));
  for (const Row& row : table.rows) {
    insert.reset();
    for (std::size_t i = 0; i < row.size(); ++i) insert.bind_value(i + 1, row[i]);
    insert.run();
  }
}

bool holds_rows(Connection& db, std::string_view source, std::int64_t id, const Table& table) {
  Table stored;
  db.query(fmt::format("SELECT {} FROM {}", join(table.columns, ", "), source), id).send_to(stored);
  return stored.rows == table.rows;
}

}  // namespace fstore
