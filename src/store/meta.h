#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "store/connection.h"

// The rules of `documents.meta`, a JSON object of a file's other columns.

namespace fstore {

/// Gives each column of `meta` one type across the whole store. A column holds numbers for as long
/// as every value in it is a number or a mark of a missing value, and text from then on. A number
/// keeps its spelling in the JSON, so a column can go back to text with nothing lost.
class MetaTypes {
 public:
  explicit MetaTypes(Connection& db);

  /// What to store in document `id` for a reader's JSON object. Empty if `given` is.
  std::string typed(std::int64_t id, std::string_view given);

  /// The same, laid over the `stored` object. A blank or missing value replaces nothing.
  std::string merged(std::int64_t id, std::string_view stored, std::string_view given);

  /// Call this once the documents are written. It saves the types, and rewrites the values that
  /// were stored before their column's type was known. Returns the columns that held numbers in
  /// the store and now hold text.
  std::vector<std::string> finish();

 private:
  enum class Type : std::uint8_t { unknown, number, text };

  struct Column {
    Type stored = Type::unknown;
    Type type = Type::unknown;
    bool written_as_number = false;
    bool has_doubtful_mark = false;  // such as NA, which is missing only among numbers
  };

  Column& column(std::string_view name);
  static void learn(Column& column, std::string_view value);
  static std::string spell(Type type, std::string_view value);
  void rewrite(const std::set<std::string_view>& names, std::int64_t from_id);

  Connection& db_;
  std::map<std::string, Column, std::less<>> columns_;  // by their names as JSON strings
  std::int64_t first_id_ = INT64_MAX;                   // the lowest of those written
};

/// Turns JSONB into JSON text, which every version of SQLite reads, in the documents that meet an
/// SQL condition.
void decode_binary_meta(Connection& db, std::string_view condition);

/// Types the `meta` of a store of format 1, which holds a table's cells as strings.
void type_stored_meta(Connection& db);

/// The `meta` as JSON on one line, with its numbers as they are spelt. If it is not JSON, it
/// becomes a string.
std::string meta_as_json(std::string_view meta);

}  // namespace fstore
