#include "store/upgrade.h"

#include <sqlite3.h>

#include <algorithm>
#include <map>

#include "base/embedded.h"
#include "store/documents.h"
#include "store/format.h"
#include "store/meta.h"
#include "store/schema.h"

namespace fstore {

namespace {

/// The upgrade steps from format 1 that cannot be written in SQL. They run after the tables and
/// views are up to date, and before the triggers are restored.
void take_steps_in_code(Connection& db) {
  hash_copies(db);
  type_stored_meta(db);
}

void run_migrations(Connection& db) {
  std::map<std::string_view, std::string_view> by_name;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("schema/migrations/2-")) by_name[file.path] = file.content;
  }
  for (const auto& [path, script] : by_name) db.run_script(script);
}

void remake(Connection& db, const std::vector<SchemaObject>& objects, std::string_view type) {
  for (const SchemaObject& object : objects) {
    if (object.type != type) continue;
    drop_object(db, object);
    db.run(object.sql);
  }
}

/// Turns foreign keys off, so that dropping a table does not delete the rows that refer to it.
/// PRAGMA foreign_keys cannot be used, because it has no effect inside a transaction.
class WithoutForeignKeys {
 public:
  explicit WithoutForeignKeys(Connection& db) : db_(db) { set(0); }
  ~WithoutForeignKeys() { set(1); }

 private:
  void set(int on) const {
    sqlite3_db_config(db_.getHandle(), SQLITE_DBCONFIG_ENABLE_FKEY, on, nullptr);
  }

  Connection& db_;
};

void upgrade_format_1(Connection& db) {
  const WithoutForeignKeys unchecked(db);
  FreshStore fresh;
  const std::vector<SchemaObject> ours = objects_of(fresh);
  db.run_script(embedded("schema/migrations/leave-1.sql"));

  // Drop the user's triggers, which must not fire, and views, which could make ALTER TABLE fail.
  const std::vector<SchemaObject> users = objects_of(db);
  for (const SchemaObject& object : users) {
    const auto type =
        fresh.text("SELECT type FROM sqlite_schema WHERE name = ? COLLATE NOCASE", object.name);
    if (type && (type != "table" || object.type != "table")) {
      throw SqlError(0, fmt::format("{} {} already exists", object.type, object.name));
    }
    if (object.type == "view" || object.type == "trigger") drop_object(db, object);
  }

  run_migrations(db);
  remake(db, ours, "view");
  remake(db, ours, "index");
  take_steps_in_code(db);
  remake(db, ours, "trigger");
  for (const SchemaObject& object : users) {
    const bool exists = db.integer("SELECT 1 FROM sqlite_schema WHERE (type, name) = (?, ?)",
                                   object.type, object.name)
                            .has_value();
    if (!exists && object.type != "table") db.run(object.sql);
  }
}

}  // namespace

void upgrade_store(Connection& db) {
  if (!needs_upgrade(db)) return;
  try {
    if (format_of(db) == 1) upgrade_format_1(db);
  } catch (const SqlError& error) {
    if (!error.is_of_statement()) throw;
    fail(
        "cannot upgrade the store to format {}: {}; if you added something of that name, rename it "
        "with sqlite3",
        format_version, error.what());
  }
  mark_format(db);
}

}  // namespace fstore
