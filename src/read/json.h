#pragma once

#include <string_view>

#include "read/input.h"
#include "read/settings.h"

namespace fstore::reading {

/// Reads JSON Lines, an array of rows, or one object that holds rows, columns or splits.
void read_json(Input& text, const Sink& sink);

/// Whether the text starts like an object or an array of rows.
bool starts_json_records(std::string_view text);

}  // namespace fstore::reading
