#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fstore {

/// Cuts SQL into words, quoted strings or names, and single signs. Comments and spaces are left
/// out. The tokens point into `sql`.
std::vector<std::string_view> sql_tokens(std::string_view sql);

/// The name that a token spells, in lower case and without quotes. Any other token stays as it is.
std::string plain_name(std::string_view token);

/// Whether two statements differ only in comments, spaces, and the case and quoting of names.
bool is_same_sql(std::string_view a, std::string_view b);

/// The statement with `main.` before each of the tables that it reads or writes by one of these
/// names, which are in lower case.
std::string with_main_schema(std::string_view sql, const std::vector<std::string>& names);

}  // namespace fstore
