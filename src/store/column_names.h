#pragma once

#include "read/read.h"
#include "store/connection.h"

namespace fstore {

ColumnNames load_column_names(Connection& db);

/// Writes nothing if the stored names are already the same.
void save_column_names(Connection& db, const ColumnNames& names);

}  // namespace fstore
