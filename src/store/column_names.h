#pragma once

#include "read/read.h"
#include "store/connection.h"

namespace fstore {

ColumnNames load_column_names(Connection& db);

/// Writes nothing if the stored names are already the same.
void save_column_names(Connection& db, const ColumnNames& names);

/// Whether the row's key came from a column `document_id`, and no column of keys had that name. It
/// then holds `documents.id`, as in a batch that has lost its column `id`.
bool is_keyed_by_document_id(const Record& row, const ColumnNames& remembered);

}  // namespace fstore
