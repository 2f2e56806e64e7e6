#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Parses a single cell as a list or a boolean.

namespace fstore::reading {

struct Item {
  std::string key;  // empty except in an object
  std::string value;
  bool is_bare = false;  // unquoted, like a number
};

/// Whether a cell is written as a list, a tuple, a set or an object. "[urgent] call" is not.
bool is_bracketed(std::string_view cell);

/// The items of a flat list or object as JSON, Python, NumPy or pandas prints it, or nothing if
/// the cell is not one. Label Studio's {"choices": [...]} is a list.
std::optional<std::vector<Item>> parse_list(std::string_view cell);

/// The cell as a boolean, such as 1 or true, or nothing if it is not a boolean.
std::optional<bool> flag_in(std::string_view cell);

/// Whether the cell is -1, which competitions and data hubs write for a hidden test label.
bool is_withheld(std::string_view cell);

/// Turns "2.0" into "2". pandas writes an integer column as floats if it has a missing value.
std::string_view without_zero_fraction(std::string_view value);

}  // namespace fstore::reading
