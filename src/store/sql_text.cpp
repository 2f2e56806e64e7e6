#include "store/sql_text.h"

#include <algorithm>

#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

namespace {

bool is_in_word(unsigned char byte) {
  return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || (byte >= '0' && byte <= '9') ||
         byte == '_' || byte == '$' || byte >= 0x80;
}

/// The length of the token, comment or space that `sql` starts with.
std::size_t first_length(std::string_view sql) {
  const auto through = [&](std::string_view closing, std::size_t from) {
    const std::size_t at = sql.find(closing, from);
    return at == sql.npos ? sql.size() : at + closing.size();
  };
  if (sql.starts_with("--")) return through("\n", 2);
  if (sql.starts_with("/*")) return through("*/", 2);
  if (sql[0] == '[') return through("]", 1);
  if (sql[0] == '\'' || sql[0] == '"' || sql[0] == '`') {
    std::size_t end = 0;
    // A doubled quote stands for itself.
    while (end < sql.size() && sql[end] == sql[0]) end = through(sql.substr(0, 1), end + 1);
    return end;
  }
  return std::max<std::size_t>(std::ranges::find_if_not(sql, is_in_word) - sql.begin(), 1);
}

}  // namespace

std::vector<std::string_view> sql_tokens(std::string_view sql) {
  std::vector<std::string_view> tokens;
  while (!sql.empty()) {
    const std::string_view first = sql.substr(0, first_length(sql));
    sql.remove_prefix(first.size());
    const bool is_space = static_cast<unsigned char>(first[0]) <= ' ';
    if (!is_space && !first.starts_with("--") && !first.starts_with("/*")) tokens.push_back(first);
  }
  return tokens;
}

std::string plain_name(std::string_view token) {
  if (token.starts_with('\'')) return std::string(token);
  if (token.find_first_of("\"`[") == 0) token = token.substr(1, token.size() - 2);
  std::string name(token);
  for (char& byte : name) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
  }
  return name;
}

bool is_same_sql(std::string_view a, std::string_view b) {
  return std::ranges::equal(sql_tokens(a), sql_tokens(b), {}, plain_name, plain_name);
}

bool is_same_expression(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  if (!a || !b) return !a && !b;
  if (is_same_sql(*a, *b)) return true;
  const auto as_column = [](std::string_view given) {
    const std::vector<std::string_view> tokens = sql_tokens(given);
    return fold_case(tokens.size() == 1 ? plain_name(tokens[0]) : std::string(trim(given)));
  };
  // Letter case matters inside a text in quotes.
  return a->find('\'') == a->npos && as_column(*a) == as_column(*b);
}

std::string with_main_schema(std::string_view sql, const std::vector<std::string>& names) {
  std::string qualified;
  const char* copied = sql.data();
  std::vector<bool> in_from{false};  // for each open bracket: whether a table follows a comma
  std::string before;
  for (const std::string_view token : sql_tokens(sql)) {
    const std::string name = plain_name(token);
    const bool is_table =
        is_one_of(before, "from join into update in") || (before == "," && in_from.back());
    if (is_table && std::ranges::count(names, name) != 0) {
      qualified.append(copied, token.data()) += "main.";
      copied = token.data();
    }
    if (token == "(") in_from.push_back(false);
    if (token == ")" && in_from.size() > 1) in_from.pop_back();
    if (is_one_of(name, "from select where group order limit window returning set values")) {
      in_from.back() = name == "from";
    }
    before = name;
  }
  return qualified.append(copied, sql.data() + sql.size());
}

}  // namespace fstore
