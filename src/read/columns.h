#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "read/profile.h"
#include "read/settings.h"

namespace fstore::reading {

/// Which columns hold what. Only `text` and `label` can have several.
struct Columns {
  std::vector<Column> text, title, label, id, split;
  std::vector<Column> verdict;      // Prodigy's accept, reject or ignore; it is among `others` too
  std::vector<std::size_t> others;  // their positions
  ColumnNames names;
};

/// The columns cannot be told. `remedy` holds options that may tell them, not yet tried.
struct Doubt : Error {
  Doubt(const std::string& message, StringMap options)
      : Error(message), remedy(std::move(options)) {}
  StringMap remedy;
};

/// How many cells are not blank.
std::size_t filled(const Cells& cells);

/// Whether a cell is the name that --text gives, or a usual name for the text.
bool names_text(const Cells& cells, const Settings& settings);

/// How many cells are usual names of columns.
std::size_t usual_names(const Cells& cells);

/// Whether the column is one that `find_columns` may take as the id.
bool may_be_id(const std::string& name, std::size_t position, const Settings& settings);

/// Chooses by the options, then by the names known from before, then by what the columns hold and
/// how they are named. `whole` says that no rows follow the sample. Throws `Doubt`.
Columns find_columns(const Cells& names, std::span<const Row> sample, bool whole, const Sink& sink);

}  // namespace fstore::reading
