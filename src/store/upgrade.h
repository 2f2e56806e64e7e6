#pragma once

#include "store/connection.h"

namespace fstore {

/// Brings a store to the current format, inside the caller's transaction, as
/// schema/migrations/README.md describes. It does nothing unless `needs_upgrade`.
void upgrade_store(Connection& db);

}  // namespace fstore
