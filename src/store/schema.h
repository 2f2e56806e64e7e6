#pragma once

#include <string>
#include <vector>

#include "store/connection.h"

namespace fstore {

/// An empty store in memory, which shows what the schema should be.
struct FreshStore : Connection {
  FreshStore();
};

struct SchemaObject {
  std::string type;  // table, view, trigger or index
  std::string name;
  std::string sql;
};

/// The schema's objects in order of creation, excluding SQLite's internal ones.
std::vector<SchemaObject> objects_of(Connection& db);

void drop_object(Connection& db, const SchemaObject& object);

}  // namespace fstore
