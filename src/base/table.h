#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace fstore {

/// One cell of a result. The first alternative is SQL's NULL.
using Value = std::variant<std::monostate, std::int64_t, double, std::string,
                           std::vector<std::string>, std::vector<double>>;
using Row = std::vector<Value>;

template <class T>
Value or_null(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

/// Where a result goes: first the names of its columns, then its rows.
class RowSink {
 public:
  virtual ~RowSink() = default;
  virtual void begin(std::vector<std::string> columns) = 0;
  virtual void add(Row row) = 0;

  /// Delivers the buffered rows. Called when the next row may take a long time.
  virtual void flush() {}

  /// Whether the output is for a spreadsheet, whose user expects their input columns back.
  virtual bool is_sheet() const { return false; }
};

/// A result kept in memory.
struct Table : RowSink {
  std::vector<std::string> columns;
  std::vector<Row> rows;

  void begin(std::vector<std::string> names) override { columns = std::move(names); }
  void add(Row row) override { rows.push_back(std::move(row)); }

  /// A copy with an extra first column that holds `value` in every row.
  Table led_by(const std::string& column, const Value& value) const {
    Table wider = *this;
    wider.columns.insert(wider.columns.begin(), column);
    for (Row& row : wider.rows) row.insert(row.begin(), value);
    return wider;
  }

  void send_to(RowSink& sink) const {
    sink.begin(columns);
    for (const Row& row : rows) sink.add(row);
  }
};

}  // namespace fstore
