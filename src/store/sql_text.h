#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fstore {

/// Tokenises SQL into words, quoted strings or names, and single punctuation characters. Comments
/// and spaces are dropped. The tokens point into `sql`.
std::vector<std::string_view> sql_tokens(std::string_view sql);

/// Unquotes and lower-cases a name or keyword. Other tokens are returned unchanged.
std::string plain_name(std::string_view token);

/// Whether two statements differ only in comments, spaces, and the case and quoting of names.
bool is_same_sql(std::string_view a, std::string_view b);

/// Whether two values of --where, --target or --group mean the same: both are unset, or the same
/// SQL, or the name of one file's column, with or without quotes.
bool is_same_expression(const std::optional<std::string>& a, const std::optional<std::string>& b);

/// Puts `main.` before each table reference in the statement that is in `names`. The names must be
/// in lower case.
std::string with_main_schema(std::string_view sql, const std::vector<std::string>& names);

}  // namespace fstore
