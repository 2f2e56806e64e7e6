#include "store/column_names.h"

#include <algorithm>

#include "read/names.h"

namespace fstore {

ColumnNames load_column_names(Connection& db) {
  ColumnNames names;
  for (Statement row = db.query("SELECT option, value FROM column_names ORDER BY rowid");
       row.next();)
    names.push_back({std::string(row.text(0)), std::string(row.text(1))});
  return names;
}

void save_column_names(Connection& db, const ColumnNames& names) {
  if (names == load_column_names(db)) return;
  db.run("DELETE FROM column_names");
  for (const ColumnName& name : names)
    db.run("INSERT INTO column_names VALUES (?, ?)", name.option, name.value);
}

bool is_keyed_by_document_id(const Record& row, const ColumnNames& remembered) {
  const auto is_that = [](const ColumnName& name) {
    return name.option == "id" &&
           reading::normal_name(name.value) == reading::normal_name("document_id");
  };
  return row.taken && std::ranges::any_of(*row.taken, is_that) &&
         std::ranges::none_of(remembered, is_that);
}

}  // namespace fstore
