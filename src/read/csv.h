#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "read/input.h"

namespace fstore::reading {

struct Dialect {
  char delimiter = ',';  // '\0' if a row is one field
  char quote = '"';      // '\0' if quotes are ordinary characters
  char line_end = '\n';  // CRLF counts as LF

  /// Whether quotes are read as plain text in a row where they are malformed. TSV needs this.
  bool lenient = false;
  bool backslashes = false;  // whether a backslash escapes the next character
};

using Cells = std::vector<std::string>;

enum class RowStatus { complete, cut_short, unclosed_quote, text_after_quote, too_wide };

struct RowScan {
  RowStatus status;
  std::size_t size;  // the row's length with its line end, or the offset of the fault
};

/// Parses the first row of `text` by RFC 4180, except that a quote inside an unquoted field is
/// plain text and spaces may surround a quoted field. `last` means that `text` ends the input.
RowScan scan_row(std::string_view text, bool last, const Dialect& dialect, Cells& cells);

struct BrokenQuotes : Error {
  using Error::Error;
};

/// Consumes a row, or returns false at the end. Throws, with the line number, on a malformed row.
bool next_row(Input& text, const Dialect& dialect, Cells& cells);

/// Prefixes ' to a cell that a spreadsheet would run as a formula. --csv writes cells this way.
std::string guard_formula(std::string cell);

/// Undoes `guard_formula`. A leading ' that opens a quotation is kept as part of the text.
void drop_formula_guard(std::string& cell);

/// Whether a spreadsheet would run the cell as a formula. A signed number such as -1.5 is safe.
bool looks_like_formula(std::string_view text);

}  // namespace fstore::reading
