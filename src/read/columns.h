#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "read/profile.h"
#include "read/settings.h"

namespace fstore::reading {

/// The columns chosen for each role. Only `text` and `label` can have several.
struct Columns {
  std::vector<Column> text, title, label, id, split;
  std::vector<Column> verdict;      // Prodigy's accept, reject or ignore; also listed in `others`
  std::vector<std::size_t> others;  // positions of the columns with no role
  ColumnNames names;
};

/// Thrown when the columns cannot be inferred. `remedy` holds untested options that may help.
struct Doubt : Error {
  Doubt(const std::string& message, StringMap options)
      : Error(message), remedy(std::move(options)) {}
  StringMap remedy;
};

/// How many cells are not blank.
std::size_t filled(const Cells& cells);

/// Whether any cell is the name given by --text, or a conventional name for the text column.
bool names_text(const Cells& cells, const Settings& settings);

/// How many cells are conventional column names, such as "text" or "label".
std::size_t usual_names(const Cells& cells);

/// Whether the column is one that `find_columns` may take as the id.
bool may_be_id(const std::string& name, std::size_t position, const Settings& settings);

/// Chooses columns by the options, then by names remembered from earlier reads, then by their
/// content and names. `whole` means that the sample has all the rows. Throws `Doubt`.
Columns find_columns(const Cells& names, std::span<const Row> sample, bool whole, const Sink& sink);

}  // namespace fstore::reading
