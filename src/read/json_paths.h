#pragma once

#include <set>
#include <string>
#include <string_view>

// A path is keys joined by dots, as in `data.text`. It goes through every item of an array.

namespace fstore::reading {

/// If the cell is JSON, adds the paths inside it to `paths`, up to a total of 100.
void add_paths(std::string_view cell, std::set<std::string>& paths);

/// Returns a single string at the path as text, other values as JSON, and "" if there are none.
std::string value_at(std::string_view cell, std::string_view path);

}  // namespace fstore::reading
