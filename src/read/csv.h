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
  char line_end = '\n';  // a CR before an LF belongs to it

  /// Whether a row whose quotes make no sense as quoting is read with them as text, as TSV needs.
  bool lenient = false;
  bool backslashes = false;  // whether a backslash escapes the next character
};

using Cells = std::vector<std::string>;

enum class RowStatus { complete, cut_short, unclosed_quote, text_after_quote, too_wide };

struct RowScan {
  RowStatus status;
  std::size_t size;  // the row's bytes with its line end, or where the fault is
};

/// Parses the row that `text` starts with, as RFC 4180 has it, except that a quote inside an
/// unquoted field is text and spaces may stand around a quoted one. `last` says that nothing
/// follows `text`.
RowScan scan_row(std::string_view text, bool last, const Dialect& dialect, Cells& cells);

struct BrokenQuotes : Error {
  using Error::Error;
};

/// Consumes a row. False at the end; throws, with the line, if it is broken.
bool next_row(Input& text, const Dialect& dialect, Cells& cells);

/// The cell as --csv writes it: with a ' in front if a spreadsheet would run it.
std::string guard_formula(std::string cell);

/// Undoes `guard_formula`. A ' that opens a quotation is the text's own.
void drop_formula_guard(std::string& cell);

/// A spreadsheet would run such a cell, unless it is just a number.
bool looks_like_formula(std::string_view text);

}  // namespace fstore::reading
