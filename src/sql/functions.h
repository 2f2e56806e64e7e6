#pragma once

#include <memory>

#include "sql/registry.h"

struct sqlite3_api_routines;

namespace fstore {

/// Tells shared code which SQLite to call. Throws if it is too old.
void use_sqlite(const sqlite3_api_routines* api);

/// Defines every fs_ function on the connection, and returns the session that they share.
std::shared_ptr<Session> define_functions(Database db);

// Each group of functions is defined in the file of the same name.
void define_measure_functions(Registry& registry);
void define_contingency_tables(Registry& registry);
void define_novelty_tables(Registry& registry);
void define_conditional_tables(Registry& registry);
void define_text_functions(Registry& registry);
void define_date_functions(Registry& registry);
void define_model_functions(Registry& registry);
void define_fit_aggregate(Registry& registry);
void define_embedding_functions(Registry& registry);
void define_metric_aggregates(Registry& registry);

}  // namespace fstore
