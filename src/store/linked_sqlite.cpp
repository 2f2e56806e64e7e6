#include "store/linked_sqlite.h"

#include <sqlite3.h>

#include <mutex>

#include "sql/functions.h"

namespace fstore {

namespace {

int take_api(sqlite3* /*db*/, char** /*error*/, const sqlite3_api_routines* api) {
  static std::once_flag taken;  // other threads may be reading it when a later connection opens
  std::call_once(taken, use_sqlite, api);
  return SQLITE_OK;
}

}  // namespace

void use_linked_sqlite() { sqlite3_auto_extension(reinterpret_cast<void (*)()>(take_api)); }

}  // namespace fstore
