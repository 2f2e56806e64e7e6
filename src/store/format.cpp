#include "store/format.h"

#include "base/embedded.h"

namespace fstore {

bool is_blank(Database db) {
  return db.integer("PRAGMA main.application_id") == 0 &&
         db.integer("PRAGMA main.user_version") == 0 &&
         !db.integer("SELECT 1 FROM main.sqlite_schema");
}

bool is_store(Database db) { return db.integer("PRAGMA main.application_id") == application_id; }

void require_store(Database db) {
  if (!is_store(db)) {
    throw SqlError(0, "not an fstore store; make one with fstore ingest NEW.db FILE");
  }
  const std::int64_t version = db.integer("PRAGMA main.user_version").value_or(0);
  if (version != format_version) {
    throw SqlError(0, fmt::format("the store has format {}, and this fstore reads format {}; "
                                  "use a newer fstore",
                                  version, format_version));
  }
}

void create_store(Database db) {
  db.run(fmt::format("PRAGMA application_id = {}", application_id));
  db.run(fmt::format("PRAGMA user_version = {}", format_version));
  for (const char* path :
       {"schema/tables.sql", "schema/audit.sql", "schema/triggers.sql", "schema/views.sql"}) {
    std::string_view script = embedded(path);
    while (auto statement = db.prepare_next(script)) statement->run();
  }
}

}  // namespace fstore
