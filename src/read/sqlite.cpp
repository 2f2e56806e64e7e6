#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <cmath>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/strings.h"
#include "read/confine.h"
#include "read/decode.h"
#include "read/formats.h"
#include "read/names.h"
#include "read/table.h"
#include "text/unicode.h"

namespace fstore::reading {

namespace {

constexpr int wait_ms = 10'000;
constexpr int steps_per_check = 10'000;
constexpr std::int64_t free_steps = 100'000'000;
constexpr std::int64_t steps_per_byte = 100;

int allow_only_reading(void* /*data*/, int action, const char* first, const char* /*second*/,
                       const char* /*database*/, const char* /*view*/) {
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_FUNCTION:
    case SQLITE_RECURSIVE:
      return SQLITE_OK;
    case SQLITE_UPDATE:  // asked when json_each and its like declare their columns
      return std::string_view(first) == "sqlite_master" ? SQLITE_IGNORE : SQLITE_DENY;
    case SQLITE_PRAGMA:  // asked by full-text tables
      return std::string_view(first) == "data_version" ? SQLITE_OK : SQLITE_DENY;
    default:
      return SQLITE_DENY;
  }
}

int spend_steps(void* left) {
  return (*static_cast<std::int64_t*>(left) -= steps_per_check) < 0 ? 1 : 0;
}

std::string query_for(const SQLite::Database& database, const Sink& sink) {
  const Settings& settings = sink.settings;
  if (!settings.query.empty()) return settings.query;
  SQLite::Statement tables(
      database,
      "SELECT name, name = ? COLLATE NOCASE FROM sqlite_schema WHERE type IN ('table', 'view') "
      "AND name NOT GLOB 'sqlite_*' ORDER BY name");
  tables.bind(1, settings.table);
  const auto all_of = [](const std::string& table) { return "SELECT * FROM " + quote_name(table); };
  std::vector<std::string> names;
  while (tables.executeStep()) {
    names.push_back(tables.getColumn(0).getString());
    if (tables.getColumn(1).getInt() != 0) return all_of(names.back());
  }
  if (names.empty()) fail("{}: expected a table, found none; check the path", sink.name());
  if (names.size() == 1 && settings.table.empty()) return all_of(names[0]);
  for (std::string& name : names) name = excerpt(utf8_name(name));
  fail("{}: {}; pass --query, or --table with one of {}", sink.name(),
       settings.table.empty() ? "cannot tell which table to read"
                              : "found no table " + utf8_name(settings.table),
       join(names, ", "));
}

/// SQLite's text should be UTF-8, but a blob or a careless writer can hold other bytes.
std::string text_of(const SQLite::Column& column, std::size_t row, const Sink& sink) {
  const char* start = column.getText();  // first, as it may change the size
  const std::string_view text(start, column.getBytes());
  if (is_utf8(text)) return without_nuls(text);
  if (sink.settings.encoding.empty() && !sink.settings.replace_invalid) {
    fail(
        "{}:{}: expected UTF-8 in the column {}, found other bytes; "
        "leave it out with --query, or pass --encoding",
        sink.name(), row, excerpt(utf8_name(column.getName())));
  }
  return std::string(
      decode(input_of(sink.name(), text), sink.settings.encoding, sink.settings.replace_invalid)
          .rest());
}

/// Formats a REAL as SQLite 3.40 does: 15 digits, always with a point. Newer versions write more
/// digits, which would change the keys of stored documents. SQLite 3.40 rounds by adding half a
/// last digit to the mantissa as a long double. An exact half can go either way, so the method is
/// copied.
std::string text_of(double value) {
  if (std::isinf(value)) return value < 0 ? "-Inf" : "Inf";
  if (value == 0) return "0.0";
  const long double power = std::pow(10.0L, std::floor(std::log10(std::fabs(value * 1.0L))));
  long double rest = std::fabs(value) / power + 5e-5 * 1e-10;
  long double digits = 0;
  for (int i = 0; i < 15; ++i, rest = 10 * (rest - std::floor(rest)))
    digits = 10 * digits + std::floor(rest);
  std::string text = fmt::format("{:.15g}", std::copysign(digits / 1e14L * power, value));
  if (text.find('.') == text.npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

void read_rows(SQLite::Statement& rows, Expansion& expansion, const Sink& sink) {
  Table table(Table::Kind::named, sink);
  for (int i = 0; i < rows.getColumnCount(); ++i)
    table.add_column(utf8_name(rows.getColumnName(i)));
  std::vector<bool> is_id;
  is_id.reserve(rows.getColumnCount());
  for (int i = 0; i < rows.getColumnCount(); ++i)
    is_id.push_back(may_be_id(utf8_name(rows.getColumnName(i)), i, sink.settings));
  std::map<std::pair<int, std::string>, double> real_ids;
  for (std::size_t number = 1; rows.executeStep(); ++number) {
    Row row{number};
    std::size_t bytes = 0;
    for (int i = 0; i < rows.getColumnCount(); ++i) {
      const SQLite::Column column = rows.getColumn(i);
      const bool is_number = column.isInteger() || column.isFloat();
      row.cells.push_back(column.isFloat() ? text_of(column.getDouble())
                                           : text_of(column, number, sink));
      if (column.isFloat() && is_id[i]) {
        // An id that agrees with an earlier one only in its first 15 digits gets all 17.
        const double id = column.getDouble();
        if (real_ids.try_emplace({i, row.cells.back()}, id).first->second != id)
          row.cells.back() = fmt::format("{:.16e}", id);
      }
      row.is_json.push_back(is_number && !row.cells.back().ends_with("Inf"));
      bytes += row.cells.back().size();
      if (bytes > max_document_bytes) {
        fail("{}:{}: a document may take {} MB and this one is longer; split it", sink.name(),
             number, max_document_bytes / megabyte);
      }
    }
    expansion.gave(bytes, sink.name());
    table.add(row);
  }
  table.finish();
}

/// A copy is immutable, so that SQLite makes no journal files beside it.
std::string uri_of(const std::string& path, bool is_copy) {
  std::string escaped = replace_all(std::filesystem::absolute(path).native(), "%", "%25");
  escaped = replace_all(replace_all(escaped, "?", "%3F"), "#", "%23");
  return "file://" + escaped + (is_copy ? "?immutable=1" : "");
}

void read_database(const std::string& path, bool is_copy, Expansion& expansion, const Sink& sink) {
  std::int64_t steps_left = free_steps + steps_per_byte * std::filesystem::file_size(path);
  SQLite::Database database(uri_of(path, is_copy), SQLite::OPEN_READONLY | SQLite::OPEN_URI,
                            wait_ms);
  sqlite3* handle = database.getHandle();
  confine(handle);
  sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, max_document_bytes);
  sqlite3_set_authorizer(handle, allow_only_reading, nullptr);
  sqlite3_progress_handler(handle, steps_per_check, spend_steps, &steps_left);
  SQLite::Statement rows(database, query_for(database, sink));
  if (rows.getColumnCount() == 0)
    fail("--query: expected a SELECT, found '{}'", excerpt(utf8_name(sink.settings.query)));
  read_rows(rows, expansion, sink);
}

}  // namespace

void read_sqlite(Input& bytes, const std::string& disk_path, Expansion& expansion,
                 const Sink& sink) {
  std::optional<TemporaryFile> copy;
  if (disk_path.empty()) {
    copy.emplace(true).append([&](char* to, std::size_t room) { return bytes.read(to, room); });
  } else {
    expansion.took(std::filesystem::file_size(disk_path));
  }
  // An error from `take` concerns the store, and must not be reported as an error in this file.
  bool taking = false;
  const std::function<void(Record &&)> take = [&](Record&& record) {
    taking = true;
    sink.take(std::move(record));
    taking = false;
  };
  try {
    read_database(copy ? copy->path() : disk_path, copy.has_value(), expansion, sink.with(take));
  } catch (const SQLite::Exception& error) {
    if (taking) throw;
    if (error.getErrorCode() == SQLITE_INTERRUPT) {
      fail(
          "{}: the query takes far more steps than the file's size explains; if you trust it, save "
          "its rows in a table first",
          sink.name());
    }
    fail("{}: {}; expected a sound SQLite file, and a table, a view or one SELECT that only reads",
         sink.name(), error.what());
  }
}

}  // namespace fstore::reading
