#pragma once

#include "read/csv.h"
#include "read/input.h"
#include "read/settings.h"

namespace fstore::reading {

struct DialectFit {
  Dialect dialect;
  bool has_header = false;      // a row names the text's column and at least one other
  double regularity = 0;        // the share of rows with the commonest width, if that is 2 or more
  bool is_clear_table = false;  // the header is unambiguous, and most rows have its width
  std::size_t width = 0;        // the commonest number of cells in a row
  std::size_t rows = 0;         // how many were looked at
};

/// The dialect that best fits a sample of the text. Explicit settings are respected, and the
/// delimiter `usual` wins a tie.
DialectFit fit_dialect(Input& text, const Settings& settings, char usual);

/// Suggests quoting options under which the file's `start` and its `rest`, from a malformed row on,
/// parse as rows of one width. Returns "" if there are none. `last` means that `rest` ends the
/// file.
std::string quoting_that_reads(std::string_view start, std::string_view rest, bool last,
                               const Dialect& dialect, const Settings& settings);

}  // namespace fstore::reading
