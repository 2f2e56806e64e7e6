#pragma once

#include "store/store.h"

namespace fstore {

/// Values for parameters, by name without the colon.
using SqlParameters = std::vector<std::pair<std::string, Value>>;

/// Parses a parameter as the sqlite3 shell does: as a number if possible, otherwise as text.
Value parameter_value(Store& store, std::string_view text);

/// Runs a script as one transaction, and sends the rows of its last query to `rows`. A
/// parameter that no statement has is an error, and then nothing is changed or sent.
void run_sql(Store& store, std::string_view script, const SqlParameters& parameters, RowSink& rows);

/// The query of queries/ that has that name, if there is one.
std::optional<std::string_view> built_in_query(std::string_view name);

/// A row for each split, analysis, feature set and model.
Table describe_store(Store& store);

/// The share of phrases among a feature set's top k terms, for each k in `sizes`.
Table judge_feature_set(Store& store, const std::string& name,
                        const std::vector<std::int64_t>& sizes);

/// The rules of a model, for all categories or one; `with_sql` adds each as an SQL condition.
Table list_rules(Store& store, const std::string& model, std::optional<std::string> category,
                 bool with_sql);

}  // namespace fstore
