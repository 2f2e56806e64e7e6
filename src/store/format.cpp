#include "store/format.h"

#include "base/embedded.h"

namespace fstore {

bool is_blank(Database db) {
  return db.integer("PRAGMA main.application_id") == 0 &&
         db.integer("PRAGMA main.user_version") == 0 &&
         !db.integer("SELECT 1 FROM main.sqlite_schema");
}

std::int64_t format_of(Database db) {
  const auto id = db.integer("PRAGMA main.application_id");
  if (id == application_id) return db.integer("PRAGMA main.user_version").value_or(0);
  const auto has = [&](std::string_view table) {
    return db.integer("SELECT 1 FROM main.sqlite_schema WHERE type = 'table' AND name = ?", table);
  };
  if (id != 0 || !has("packed_occurrences") || !has("model_chunks")) return 0;
  return has("store_format") ? db.integer("SELECT number FROM main.store_format").value_or(0) : 1;
}

std::int64_t require_store(Database db) {
  const std::int64_t format = format_of(db);
  if (format < 1) throw SqlError(0, "not an fstore store; make one with fstore ingest NEW.db FILE");
  if (format > format_version) {
    throw SqlError(0,
                   fmt::format("the store has format {}, and this fstore reads formats up to {}; "
                               "use a newer fstore",
                               format, format_version));
  }
  return format;
}

bool needs_upgrade(Database db) {
  return db.integer("PRAGMA main.user_version") != format_version ||
         db.integer("PRAGMA main.application_id") != application_id;
}

void mark_format(Database db) {
  db.run(fmt::format("PRAGMA application_id = {}", application_id));
  db.run(fmt::format("PRAGMA user_version = {}", format_version));
}

void create_store(Database db) {
  mark_format(db);
  for (const char* path :
       {"schema/tables.sql", "schema/audit.sql", "schema/drift.sql", "schema/folds.sql",
        "schema/labelling.sql", "schema/triggers.sql", "schema/views.sql"}) {
    std::string_view script = embedded(path);
    while (auto statement = db.prepare_next(script)) statement->run();
  }
}

}  // namespace fstore
