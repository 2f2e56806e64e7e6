#pragma once

#include "store/connection.h"

namespace fstore {

/// Inserts the rows into the named table, which must have columns of the same names.
void insert_rows(Connection& db, std::string_view name, const Table& table);

/// Whether `SELECT ... FROM source`, with `id` as its parameter, returns exactly `table`.
bool holds_rows(Connection& db, std::string_view source, std::int64_t id, const Table& table);

}  // namespace fstore
