#pragma once

#include "store/connection.h"
#include "store/file_columns.h"
#include "store/slice.h"

// Runs the SQL of a slice.

namespace fstore {

/// The documents that have a value in some column, with the categories that the values name.
struct ColumnLabels {
  std::vector<std::int64_t> ids;  // ascending
  Labels labels;

  /// The document's row, unless it has no value.
  std::optional<std::uint32_t> row_of(std::int64_t id) const;
};

/// Reads a column or an expression as ingest reads a label column: a list, or values with |
/// between, give several categories, and [] gives none. Values that differ only in letter case are
/// spelt as in `spellings`, or else as in the store's first document with that value.
ColumnLabels read_as_labels(Connection& db, std::string_view column,
                            const std::vector<std::string>& spellings = {},
                            std::string_view among = every_document);

/// A document keeps the split that it has or awaits. One that has neither, but has a value in the
/// target, is put where a label would put it. That depends neither on the slice nor on any value,
/// so no slice tests on a document, or on a copy of one, that another slice trains on.
/// Throws if the SQL is invalid, or if nearly every value of the target occurs only once.
/// With a document, `among` must take all of its copies.
SliceRows read_slice(Connection& db, const Slice& slice,
                     const std::vector<std::string>& spellings = {},
                     std::string_view among = every_document);

/// Runs `read`, and puts the option's name before any error that the user's SQL causes.
template <class Read>
auto for_option(std::string_view name, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    const auto* of_sql = dynamic_cast<const SqlError*>(&error);
    if (of_sql != nullptr && !of_sql->is_of_statement()) throw;
    fail("--{}: {}", name, error.what());
  }
}

/// Whether the slice's rows can change with nothing in the table `edits` to show for it.
bool can_change_without_edits(Connection& db, const Slice& slice);

/// Whether one document's date can change how the slice reads the dates of the others.
bool reads_order_of_dates(const Slice& slice);

}  // namespace fstore
