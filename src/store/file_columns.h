#pragma once

#include <string>
#include <string_view>

#include "store/database.h"

// A user's SQL about a document may name, besides the columns of `documents`, any column of the
// ingested files, which `meta` holds, and `label`. A file's column ignores letter case in its name
// and in comparisons, and is NULL where it is empty. With `label`, a document has a row for each of
// its labels, or one row of NULL.

namespace fstore {

/// Each `among` is an SQL condition on `id` that limits the documents read. This one does not.
constexpr std::string_view every_document = "1";

/// A SELECT of the ids that meet the condition, in which an id may repeat. Throws, listing the
/// columns, if the condition is not valid.
std::string ids_where_sql(Database db, std::string_view condition,
                          std::string_view among = every_document);

/// Throws if the expression has a name that could mean a file's column or one of `documents`.
void refuse_ambiguous_names(Database db, std::string_view expression);

/// Gives (id, value) for every document, in order of id. `given` is an expression with no ambiguous
/// name, or else the plain name of a file's column, which then needs no quotes. If it names the
/// label, a document that is not labelled yet has no row, since its value is unknown.
Query values_of(Database db, std::string_view given, std::string_view among = every_document);

/// The files' columns, with any that were added by plain SQL. This reads every document.
std::vector<std::string> file_columns(Database db);

/// The name of a file's column as the store spells it. Throws, listing the columns, if there is
/// none.
std::string file_column_named(Database db, std::string_view name);

/// An SQL expression for a file's column in the JSON object that the expression `meta` gives.
std::string file_column_sql(std::string_view meta, std::string_view name);

}  // namespace fstore
