#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include "base/monitor.h"
#include "store/database.h"

// Wrappers of SQLiteCpp, for the connections that fstore opens itself. They only add support for
// fstore's own types: string views, Value and SqlError.

namespace fstore {

/// Runs `work`, and turns a failure of SQLiteCpp into a SqlError, or into Cancelled.
template <class Work>
auto with_sql_errors(Work work) {
  try {
    return work();
  } catch (const SQLite::Exception& error) {
    check_cancelled();
    throw SqlError(error.getErrorCode() & 0xFF, error.what());
  }
}

class Statement : public SQLite::Statement, public Binding<Statement> {
 public:
  Statement(const SQLite::Database& db, std::string_view sql)
      : SQLite::Statement(db, std::string(sql)) {}

  /// Binds a parameter such as ":limit", if the statement has it.
  Statement& set(const std::string& name, const Value& value) &;

  void bind_value(int position, const Value& value);
  void bind_value(int position, std::string_view text) { bind(position, std::string(text)); }
  void reset() { tryReset(); }

  /// Moves to the next row, if there is one.
  bool next() {
    return !isDone() && with_sql_errors([&] { return executeStep(); });
  }

  /// Runs to the end, sending the columns' names and every row.
  void send_to(RowSink& sink);
  Table table();

  // Texts are valid until the next row. NULL reads as 0 or as empty.
  bool is_null(int column) const { return isColumnNull(column); }
  std::int64_t integer(int column) const { return getColumn(column).getInt64(); }
  double real(int column) const { return getColumn(column).getDouble(); }
  std::string_view text(int column) const;
  Value value(int column) const;
  std::vector<std::string> column_names() const;
};

class Connection : public SQLite::Database, public Querying<Connection> {
 public:
  using SQLite::Database::Database;

  /// As in Database::prepare, a TEMP table does not shadow a store table of the same name.
  Statement prepare(std::string_view sql) const {
    return prepare_as_written(fstore::Database(getHandle()).unshadowed(sql));
  }

  /// For the user's own statements, in which TEMP tables take precedence as usual.
  Statement prepare_as_written(std::string_view sql) const {
    return with_sql_errors([&] { return Statement(*this, sql); });
  }

  /// Prepares SQL that came from a user or a stored file as a subquery, so that it can only read.
  Statement untrusted_select(std::string_view sql) const {
    return prepare(fstore::Database(getHandle()).untrusted_select(sql).sql());
  }

  void run_script(std::string_view script) {
    with_sql_errors([&] { exec(std::string(script)); });
  }

  /// For the code that the command shares with the extension.
  operator fstore::Database() const { return fstore::Database(getHandle()); }
};

}  // namespace fstore
