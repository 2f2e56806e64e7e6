#pragma once

#include <span>
#include <string_view>

#include "read/profile.h"
#include "read/settings.h"

namespace fstore::reading {

/// Adds a label unless it is blank or there already. Throws if there are too many.
void add_label(Record& record, std::string_view label, const Sink& sink, std::size_t line);

/// Whether each of the label columns is a category, and its cells say yes or no.
bool are_flags(std::span<const Column> columns);

/// Gives the record what the row's label columns say. Throws if a cell is no label, no list of
/// labels and no flag. Returns how many cells were marks of a missing value.
std::size_t read_labels(const Row& row, std::span<const Column> columns, Record& record,
                        const Sink& sink);

}  // namespace fstore::reading
