#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a single cell says: a list, or yes or no.

namespace fstore::reading {

struct Item {
  std::string key;  // empty except in an object
  std::string value;
  bool is_bare = false;  // it has no quotes, as a number has none
};

/// Whether a cell is written as a list, a tuple, a set or an object. "[urgent] call" is not.
bool is_bracketed(std::string_view cell);

/// The items of a flat list or object as JSON, Python, NumPy or pandas prints it, or nothing if
/// the cell is not one. Label Studio's {"choices": [...]} is a list.
std::optional<std::vector<Item>> parse_list(std::string_view cell);

/// Whether a cell says yes, as 1 or true do, or no. Nothing if it says neither.
std::optional<bool> flag_in(std::string_view cell);

/// Competitions and data hubs write -1 for a label that they keep to themselves.
bool is_withheld(std::string_view cell);

/// A column of whole numbers with a blank in it leaves pandas as 1.0, 2.0, and so on.
std::string_view without_zero_fraction(std::string_view value);

}  // namespace fstore::reading
