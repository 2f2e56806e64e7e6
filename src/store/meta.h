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

/// Gives each column of `meta` one type across the whole store. A column is numeric if the first
/// ingest that fills it has more numbers than words, and a stray word in it stays a string. A code
/// such as 007 makes it text for good. Numbers keep their original spelling in the JSON, so turning
/// them into text loses nothing.
class MetaTypes {
 public:
  explicit MetaTypes(Connection& db);

  /// Applies the column types to `given`, the JSON object read for document `id`. It may be empty.
  std::string typed(std::int64_t id, std::string_view given);

  /// Like `typed`, but merges the result into `stored`. Blank or missing values overwrite nothing.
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
    bool has_doubtful_mark = false;  // such as NA, which means "missing" only in a numeric column
    std::size_t numbers = 0;         // seen by this ingest
    std::size_t words = 0;
  };

  Column& column(std::string_view name);
  static void learn(Column& column, std::string_view value);
  static std::string spell(Type type, std::string_view value);
  void rewrite(const std::set<std::string_view>& names, std::int64_t from_id);

  Connection& db_;
  std::map<std::string, Column, std::less<>> columns_;  // by their names as JSON strings
  std::int64_t first_id_ = INT64_MAX;                   // the lowest document id written
};

/// Turns JSONB into JSON text, which every version of SQLite reads, in the documents that meet an
/// SQL condition.
void decode_binary_meta(Connection& db, std::string_view condition);

/// Assigns types to the `meta` of a format 1 store, which holds every table cell as a string.
void type_stored_meta(Connection& db);

/// Returns `meta` as JSON on one line, keeping the spelling of numbers. Invalid JSON is returned as
/// a JSON string.
std::string meta_as_json(std::string_view meta);

}  // namespace fstore
