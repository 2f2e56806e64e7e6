#pragma once

#include <span>

#include "store/connection.h"

namespace fstore {

/// Throws if a trigger that logs edits is missing, because derived data may then be out of date.
void require_triggers(Connection& db);

/// Whether documents or labels were changed with plain SQL since the last command.
bool has_edits(Connection& db);
void log_edits(Connection& db, std::span<const std::int64_t> ids, std::string_view changed);

/// Tells every connection that the documents or their labels have changed.
void raise_revision(Connection& db);
/// Leaves exactly one row in the table `revision`, and raises it.
void restore_revision(Connection& db);

/// Updates the data derived from edited documents and labels, marks what was fitted on them as
/// stale, and empties the `edits` log. Needs a write transaction.
void refresh(Connection& db);

}  // namespace fstore
