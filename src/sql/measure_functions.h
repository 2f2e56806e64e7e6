#pragma once

#include <string_view>

#include "store/database.h"
#include "terms/measures.h"

namespace fstore {

/// A built-in measure by name, or else an SQL expression over a, b, c and d, which are reals so
/// that division does not truncate. Where an expression is NULL, as for a zero denominator, the
/// measure is 0. An expression may only be called on the connection's own thread.
Measure parse_measure(Database db, std::string_view name_or_expression);

}  // namespace fstore
