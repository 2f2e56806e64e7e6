#include "sql/functions.h"

#include "store/sqlite_api.h"

namespace fstore {

void use_sqlite(const sqlite3_api_routines* api) {
  sqlite3_api = api;
  if (sqlite3_libversion_number() < 3'040'000) {
    fail("fstore needs SQLite 3.40 or later, and this is {}", sqlite3_libversion());
  }
}

std::shared_ptr<Session> define_functions(Database db) {
  Registry registry(std::make_shared<Session>(db));
  define_measure_functions(registry);
  define_contingency_tables(registry);
  define_novelty_tables(registry);
  define_conditional_tables(registry);
  define_text_functions(registry);
  define_date_functions(registry);
  define_model_functions(registry);
  define_fit_aggregate(registry);
  define_embedding_functions(registry);
  define_metric_aggregates(registry);
  return registry.session();
}

}  // namespace fstore
