#pragma once

#include "store/connection.h"

namespace fstore {

/// Throws if a trigger that logs edits is gone, for then nothing derived can be trusted.
void require_triggers(Connection& db);

/// Whether documents or labels were changed with plain SQL since the last command.
bool has_edits(Connection& db);

/// Tells every connection that the documents or their labels have changed.
void raise_revision(Connection& db);

/// Brings all that is derived from them up to date, marks what was fitted on them as stale, and
/// empties the log. Needs a write transaction.
void refresh(Connection& db);

}  // namespace fstore
