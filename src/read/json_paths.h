#pragma once

#include <set>
#include <string>
#include <string_view>

// A path is keys joined by dots, as in `data.text`. It goes through every item of an array.

namespace fstore::reading {

/// Adds the paths into a cell, if it is JSON, until there are 100.
void add_paths(std::string_view cell, std::set<std::string>& paths);

/// The text of the one string at the path, or else the values there as JSON. Blank if none is.
std::string value_at(std::string_view cell, std::string_view path);

}  // namespace fstore::reading
