#pragma once

#include <span>
#include <string_view>

#include "read/profile.h"
#include "read/settings.h"

namespace fstore::reading {

/// Adds a label unless it is blank or there already. Throws if there are too many.
void add_label(Record& record, std::string_view label, const Sink& sink, std::size_t line);

/// Whether these are indicator columns: each names a category, and its cells say yes or no.
bool are_flags(std::span<const Column> columns);

/// Sets the record's labels from the row. Throws if a cell is not a label, a list of labels or a
/// flag. Returns the number of cells that held a missing-value marker, such as N/A.
std::size_t read_labels(const Row& row, std::span<const Column> columns, Record& record,
                        const Sink& sink);

}  // namespace fstore::reading
