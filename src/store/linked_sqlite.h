#pragma once

namespace fstore {

/// Makes the shared code use the SQLite that this program is linked with. Call it before opening a
/// connection.
void use_linked_sqlite();

}  // namespace fstore
