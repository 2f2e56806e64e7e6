#pragma once

#include <string_view>

#include "read/input.h"
#include "read/settings.h"

namespace fstore::reading {

/// Rows that follow one another as in JSON Lines or lie in an array, or one object that holds rows,
/// columns or splits.
void read_json(Input& text, const Sink& sink);

/// Whether the text starts as an object or an array of rows does.
bool starts_json_records(std::string_view text);

}  // namespace fstore::reading
