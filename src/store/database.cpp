#include "store/database.h"

#include "base/monitor.h"
#include "base/strings.h"
#include "store/sql_text.h"
#include "store/sqlite_api.h"

const sqlite3_api_routines* sqlite3_api = nullptr;

namespace fstore {

namespace {

[[noreturn]] void throw_last_error(sqlite3* db) {
  check_cancelled();
  throw SqlError(sqlite3_errcode(db) & 0xFF, sqlite3_errmsg(db));
}

/// SQLite binds a null pointer as NULL, and an empty string_view may hold a null pointer.
const char* data_of(std::string_view text) { return text.empty() ? "" : text.data(); }

std::string_view view_of(const void* bytes, int size) {
  return {static_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

}  // namespace

Query::Query(sqlite3_stmt* statement)
    : statement_(statement, [](sqlite3_stmt* owned) { sqlite3_finalize(owned); }) {}

void Query::check(int code) const {
  if (code != SQLITE_OK) throw_last_error(sqlite3_db_handle(handle()));
}

void Query::bind_value(int position, std::string_view text) {
  check(sqlite3_bind_text64(handle(), position, data_of(text), text.size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8));
}

void Query::bind_value(int position, Blob value) {
  check(sqlite3_bind_blob64(handle(), position, data_of(value.bytes), value.bytes.size(),
                            SQLITE_STATIC));
}

void Query::bind_value(int position, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value))
    return bind_value(position, std::string_view(*text));
  const auto* whole = std::get_if<std::int64_t>(&value);
  const auto* real = std::get_if<double>(&value);
  check(whole != nullptr  ? sqlite3_bind_int64(handle(), position, *whole)
        : real != nullptr ? sqlite3_bind_double(handle(), position, *real)
                          : sqlite3_bind_null(handle(), position));
}

bool Query::next() {
  const int code = sqlite3_step(handle());
  if (code != SQLITE_ROW && code != SQLITE_DONE) check(code);
  return code == SQLITE_ROW;
}

void Query::reset() { sqlite3_reset(handle()); }

bool Query::is_null(int column) const {
  return sqlite3_column_type(handle(), column) == SQLITE_NULL;
}
std::int64_t Query::integer(int column) const { return sqlite3_column_int64(handle(), column); }
double Query::real(int column) const { return sqlite3_column_double(handle(), column); }

std::string_view Query::text(int column) const {
  const void* bytes = sqlite3_column_blob(handle(), column);
  return view_of(bytes, sqlite3_column_bytes(handle(), column));
}

Value Query::value(int column) const { return to_value(sqlite3_column_value(handle(), column)); }

std::string_view Query::sql() const { return sqlite3_sql(handle()); }

bool Query::writes() const { return sqlite3_stmt_readonly(handle()) == 0; }

std::optional<Query> Database::prepare_next(std::string_view& script) const {
  while (!script.empty() && script.front() != '\0') {
    sqlite3_stmt* statement = nullptr;
    const char* rest = nullptr;
    if (sqlite3_prepare_v2(handle_, script.data(), script.size(), &statement, &rest) != SQLITE_OK) {
      throw_last_error(handle_);
    }
    script.remove_prefix(rest - script.data());
    if (statement != nullptr) return Query(statement);
  }
  return std::nullopt;
}

std::string Database::unshadowed(std::string_view sql) const {
  // Most connections never open their TEMP database.
  if (sqlite3_db_readonly(handle_, "temp") < 0) return std::string(sql);
  std::string_view listing =
      "SELECT lower(name) FROM temp.sqlite_schema AS t WHERE type IN ('table', 'view') "
      "AND EXISTS (SELECT 1 FROM main.sqlite_schema AS own WHERE own.type IN ('table', 'view') "
      "AND own.name = t.name COLLATE NOCASE)";
  std::vector<std::string> hidden;
  for (auto rows = prepare_next(listing); rows && rows->next();) hidden.emplace_back(rows->text(0));
  return hidden.empty() ? std::string(sql) : with_main_schema(sql, hidden);
}

Query Database::prepare(std::string_view sql) const {
  const std::string own = unshadowed(sql);
  sql = own;
  std::optional<Query> first = prepare_next(sql);
  // Any further statement is left unprepared, because preparing some pragmas already runs them.
  if (!first || !trim(sql).empty()) fail("expected exactly one SQL statement");
  return std::move(*first);
}

Query Database::untrusted_select(std::string_view sql) const {
  sql = trim(sql);
  if (sql.ends_with(';')) sql.remove_suffix(1);
  return prepare(fmt::format("SELECT * FROM (\n{}\n)", sql));
}

Query Database::snapshot() const {
  Query open = query("SELECT 1 FROM main.sqlite_schema");
  open.next();
  return open;
}

std::string hexadecimal(std::string_view bytes) {
  std::string hex;
  for (const unsigned char byte : bytes) hex += fmt::format("{:02X}", byte);
  return hex;
}

Value to_value(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_value_int64(value)};
  if (type == SQLITE_FLOAT) return sqlite3_value_double(value);
  const void* data = sqlite3_value_blob(value);
  const std::string_view bytes = view_of(data, sqlite3_value_bytes(value));
  return type == SQLITE_TEXT ? std::string(bytes) : hexadecimal(bytes);
}

}  // namespace fstore
