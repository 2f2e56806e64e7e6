#pragma once

#include "base/table.h"

namespace fstore {

/// Joins a list's items with `separator`. Reals have full precision unless `digits` is given.
std::string cell_text(const Value& value, std::string_view separator, int digits = 0);

/// Unset unless the cell is a whole or a real number.
std::optional<double> cell_number(const Value& value);

/// Valid UTF-8 on one line, with a space in place of each run of control characters.
std::string single_line(std::string_view text);

/// The text's display width in terminal columns.
std::size_t display_width(std::string_view text);

}  // namespace fstore
