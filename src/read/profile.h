#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "read/csv.h"

// Infers a column's type from a sample of its cells. The rows need not come from a file.

namespace fstore::reading {

struct Row {
  std::size_t line = 0;
  Cells cells;
  std::vector<bool> is_json;  // whether each cell is JSON rather than text; may be empty

  std::string_view cell(std::size_t i) const {
    return i < cells.size() ? cells[i] : std::string_view();
  }
  bool holds_json(std::size_t i) const { return i < is_json.size() && is_json[i]; }
};

/// A column's type. `categories` means few distinct values, or lists of them; `identifiers` are
/// nearly all distinct; `scores` are non-integer numbers.
enum class Holds { nothing, flags, categories, words, scores, dates, identifiers, nested };

struct Column {
  std::string name;
  std::size_t position = 0;
  std::string path;  // into the JSON of the cell at `position`; empty for the whole cell

  Holds holds = Holds::nothing;
  std::size_t filled = 0, distinct = 0, bytes = 0;
  std::size_t flags = 0;           // how many cells say yes or no
  std::size_t numeric = 0;         // how many are numbers or dates
  std::size_t containers = 0;      // how many are JSON arrays or objects
  std::size_t one_hot_length = 0;  // set if all cells are indicator vectors of the same length

  std::string value_in(const Row& row) const;
};

/// Returns a column for each name, followed by a column for each path into JSON cells.
std::vector<Column> profile(const Cells& names, std::span<const Row> sample);

/// Whether a cell is a number, a date or a time.
bool is_numeric(std::string_view cell);

/// Whether a cell has several words, or is too long to be one word of a script with no spaces.
bool is_wordy(std::string_view cell);

}  // namespace fstore::reading
