#include "store/schema.h"

#include "store/format.h"

namespace fstore {

FreshStore::FreshStore() : Connection(":memory:", SQLite::OPEN_READWRITE) { create_store(*this); }

std::vector<SchemaObject> objects_of(Connection& db) {
  std::vector<SchemaObject> objects;
  Statement all = db.query(
      "SELECT type, name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY rowid");
  while (all.next()) {
    objects.push_back(
        {std::string(all.text(0)), std::string(all.text(1)), std::string(all.text(2))});
  }
  return objects;
}

void drop_object(Connection& db, const SchemaObject& object) {
  db.run(fmt::format("DROP {} IF EXISTS {}", object.type, quote_name(object.name)));
}

}  // namespace fstore
