#pragma once

#include "read/csv.h"
#include "read/input.h"
#include "read/settings.h"

namespace fstore::reading {

struct DialectFit {
  Dialect dialect;
  bool has_header = false;      // a row names the text's column and at least one other
  double regularity = 0;        // the share of rows with the commonest width, if that is 2 or more
  bool is_clear_table = false;  // the header is clearly one, and most rows under it have its width
  std::size_t width = 0;        // the commonest
  std::size_t rows = 0;         // how many were looked at
};

/// The dialect that best explains the text's sample, within what the settings fix. `usual` is the
/// delimiter that wins a tie.
DialectFit fit_dialect(Input& text, const Settings& settings, char usual);

/// Options under which a file's `start` and the `rest` from a broken row on are both rows of one
/// width, or "" if none are. `last` says that nothing follows the rest.
std::string quoting_that_reads(std::string_view start, std::string_view rest, bool last,
                               const Dialect& dialect, const Settings& settings);

}  // namespace fstore::reading
