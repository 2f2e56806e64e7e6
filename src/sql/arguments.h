#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/table.h"

struct sqlite3_context;
struct sqlite3_value;

namespace fstore {

/// The arguments of a call from SQL. Each accessor throws, naming the argument, if the value has
/// the wrong type.
class Arguments {
 public:
  /// A value is null where the caller left the argument out.
  Arguments(std::span<const std::string_view> names, std::span<sqlite3_value* const> values)
      : names_(names), values_(values) {}

  /// Whether argument `i` was passed and is not NULL.
  bool given(std::size_t i) const;

  /// Also accepts numbers, because a column of texts may contain some.
  std::string_view text(std::size_t i) const;
  std::string_view text_or(std::size_t i, std::string_view fallback) const;

  /// Returns nullopt if the argument is not a blob.
  std::optional<std::string_view> blob(std::size_t i) const;

  double number(std::size_t i) const;

  /// A finite number that is not negative.
  double count(std::size_t i) const;
  std::size_t whole_or(std::size_t i, std::size_t fallback) const;

  /// A blob of one or more finite float32 numbers.
  std::vector<float> floats(std::size_t i) const;

 private:
  [[noreturn]] void expected(std::size_t i, std::string_view what) const;

  std::span<const std::string_view> names_;
  std::span<sqlite3_value* const> values_;
};

/// Where a function, or a column of a table, puts its value.
class Result {
 public:
  explicit Result(sqlite3_context* context) : context_(context) {}

  /// Mixes the value into a hash instead.
  explicit Result(std::uint64_t& hash) : hash_(&hash) {}

  void integer(std::int64_t value);
  void real(double value);
  void text(std::string_view value);
  void value(const Value& value);

  /// Like `value`, but returns a string to SQLite as a blob.
  void bytes(const Value& value);

 private:
  sqlite3_context* context_ = nullptr;
  std::uint64_t* hash_ = nullptr;
};

/// The message of the exception being handled, prefixed with the function's name.
std::string current_error(std::string_view function);

}  // namespace fstore
