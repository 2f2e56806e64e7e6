#include "store/connection.h"

#include "base/strings.h"

namespace fstore {

Statement& Statement::set(const std::string& name, const Value& value) & {
  if (const int position = getIndex(name.c_str())) bind_value(position, value);
  return *this;
}

void Statement::bind_value(int position, const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return bind(position, *whole);
  if (const auto* real = std::get_if<double>(&value)) return bind(position, *real);
  if (const auto* text = std::get_if<std::string>(&value)) return bind(position, *text);
  bind(position);
}

void Statement::send_to(RowSink& sink) {
  bool has_row = next();  // step first, so that a failing statement sends nothing
  sink.begin(column_names());
  for (; has_row; has_row = next()) {
    Row row(getColumnCount());
    for (int column = 0; column < std::ssize(row); ++column) row[column] = value(column);
    sink.add(std::move(row));
  }
}

Table Statement::table() {
  Table all;
  send_to(all);
  return all;
}

std::string_view Statement::text(int column) const {
  const SQLite::Column cell = getColumn(column);
  const void* bytes = cell.getBlob();  // getText would copy the value to add a terminator
  return {static_cast<const char*>(bytes), static_cast<std::size_t>(cell.getBytes())};
}

Value Statement::value(int column) const {
  const SQLite::Column cell = getColumn(column);
  if (cell.isNull()) return {};
  if (cell.isInteger()) return cell.getInt64();
  if (cell.isFloat()) return cell.getDouble();
  return cell.isText() ? std::string(text(column)) : hexadecimal(text(column));
}

std::vector<std::string> Statement::column_names() const {
  std::vector<std::string> names(getColumnCount());
  for (int i = 0; i < std::ssize(names); ++i) names[i] = getColumnName(i);
  return names;
}

}  // namespace fstore
