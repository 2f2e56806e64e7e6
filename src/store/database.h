#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/error.h"
#include "base/strings.h"
#include "base/table.h"

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_value;

namespace fstore {

/// A failure of SQLite, or a fault of the database file as a whole.
struct SqlError : Error {
  SqlError(int code, const std::string& message) : Error(message), code(code) {}

  /// Whether the SQL is at fault (SQLITE_ERROR), and not the file or the machine.
  bool is_of_statement() const { return code <= 1; }

  int code;  // SQLite's primary result code, or 0
};

/// Bytes that are bound without a copy, so they must stay valid until the statement has run.
struct Blob {
  std::string_view bytes;
};

/// Parameter binding for Query and Statement. `Self` provides `reset`, `next` and `bind_value`.
template <class Self>
struct Binding {
  /// Resets the statement and binds ?1, ?2 and so on. Later parameters keep their values.
  template <class... Args>
  Self& with(const Args&... args) & {
    self().reset();
    [[maybe_unused]] int position = 0;
    (bind_any(++position, args), ...);
    return self();
  }

  void run() {
    while (self().next()) {
    }
  }

 private:
  Self& self() { return static_cast<Self&>(*this); }

  template <class T>
  void bind_any(int position, const T& value) {
    if constexpr (std::is_integral_v<T>) {
      self().bind_value(position, Value(static_cast<std::int64_t>(value)));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      self().bind_value(position, std::string_view(value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? bind_any(position, *value) : self().bind_value(position, Value());
    } else {
      self().bind_value(position, value);
    }
  }
};

/// One-call queries for Database and Connection. `Self` provides `prepare`.
template <class Self>
struct Querying {
  template <class... Args>
  auto query(std::string_view sql, const Args&... args) const {
    auto prepared = static_cast<const Self&>(*this).prepare(sql);
    prepared.with(args...);
    return prepared;
  }

  template <class... Args>
  void run(std::string_view sql, const Args&... args) const {
    query(sql, args...).run();
  }

  /// The first column of the first row; none if there is no row or it is NULL.
  template <class... Args>
  std::optional<std::int64_t> integer(std::string_view sql, const Args&... args) const {
    auto row = query(sql, args...);
    return row.next() && !row.is_null(0) ? std::optional(row.integer(0)) : std::nullopt;
  }

  template <class... Args>
  std::optional<std::string> text(std::string_view sql, const Args&... args) const {
    auto row = query(sql, args...);
    return row.next() && !row.is_null(0) ? std::optional<std::string>(row.text(0)) : std::nullopt;
  }

  /// The first column of every row.
  template <class... Args>
  std::vector<std::string> texts(std::string_view sql, const Args&... args) const {
    std::vector<std::string> all;
    for (auto row = query(sql, args...); row.next();) all.emplace_back(row.text(0));
    return all;
  }
};

/// A prepared statement of a Database.
class Query : public Binding<Query> {
 public:
  explicit Query(sqlite3_stmt* statement);

  void bind_value(int position, const Value& value);
  void bind_value(int position, std::string_view text);
  void bind_value(int position, Blob value);

  /// Moves to the next row, if there is one.
  bool next();
  void reset();

  // Texts and blobs are valid until the next row. NULL reads as 0 or as empty.
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string_view text(int column) const;
  Value value(int column) const;

  std::string_view sql() const;
  bool writes() const;

 private:
  sqlite3_stmt* handle() const { return statement_.get(); }
  void check(int code) const;

  std::unique_ptr<sqlite3_stmt, void (*)(sqlite3_stmt*)> statement_;
};

/// A connection that may belong to the program that loaded the extension. SQLiteCpp cannot wrap
/// such a connection: it only opens its own, and calls the SQLite it was linked to, not the host's.
/// Failures throw SqlError.
class Database : public Querying<Database> {
 public:
  explicit Database(sqlite3* handle) : handle_(handle) {}

  /// Prepares exactly one statement. The names in it mean the store's tables, even if the user has
  /// TEMP tables of those names.
  Query prepare(std::string_view sql) const;

  /// Returns the SQL with `main.` before each store table that a TEMP table would shadow.
  std::string unshadowed(std::string_view sql) const;

  /// Prepares SQL that came from a user or a stored file as a subquery, so that it can only read.
  Query untrusted_select(std::string_view sql) const;

  /// Prepares the first statement of `script` and advances past it. Returns nullopt at the end.
  std::optional<Query> prepare_next(std::string_view& script) const;

  /// Holds a read transaction: while the result lives, all statements see the same data.
  Query snapshot() const;

  sqlite3* handle() const { return handle_; }

 private:
  sqlite3* handle_;
};

std::string hexadecimal(std::string_view bytes);

/// A blob becomes hexadecimal text.
Value to_value(sqlite3_value* value);

}  // namespace fstore
