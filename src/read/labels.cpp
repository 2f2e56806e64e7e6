#include "read/labels.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "read/limits.h"
#include "read/lists.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

bool is_missing(std::string_view cell, const Settings& settings) {
  return std::ranges::count(settings.missing_marks, cell) != 0 ||
         (cell.starts_with('#') &&
          is_one_of(cell, "#N/A #REF! #DIV/0! #VALUE! #NAME? #NUM! #NULL! #SPILL! #CALC!"));
}

/// Each key is a category. If no flag is true and some are false, the document has no category.
void add_flags(const std::vector<Item>& flags, Record& record, const Sink& sink) {
  record.by_flags = true;
  if (std::ranges::all_of(flags, is_withheld, &Item::value)) {
    record.has_label_column = false;
    return;
  }
  for (const Item& flag : flags) {
    const std::optional<bool> yes = flag_in(flag.value);
    if (!yes) {
      fail(
          "{}:{}: expected 1, 0 or the like for \"{}\", found '{}'; correct it, pass another "
          "--label, or leave the row out with --skip-rows",
          sink.name(), record.line, excerpt(flag.key), excerpt(flag.value));
    }
    if (*yes) add_label(record, flag.key, sink, record.line);
    if (!*yes) record.denied.push_back(flag.key);
  }
  record.in_no_category = true;
}

void add_list(std::string_view cell, const Column& column, Record& record, const Sink& sink) {
  auto items = parse_list(cell);
  const std::size_t length = column.one_hot_length;
  if (!items || (length != 0 && items->size() != length)) {
    fail(
        "{}:{}: expected a flat list of {} in \"{}\", found '{}'; correct it, pass another "
        "--label, or leave the row out with --skip-rows",
        sink.name(), record.line, length != 0 ? counted(length, "flag") : "labels",
        excerpt(column.name), excerpt(cell));
  }
  for (std::size_t i = 0; i < length; ++i) (*items)[i].key = std::to_string(i);
  if (!items->empty() && !items->front().key.empty()) return add_flags(*items, record, sink);
  for (const Item& item : *items)
    add_label(record, without_zero_fraction(trim(item.value)), sink, record.line);
}

}  // namespace

void add_label(Record& record, std::string_view label, const Sink& sink, std::size_t line) {
  label = trim_spaces(label);
  if (label.empty() || std::ranges::find(record.labels, label) != record.labels.end()) return;
  if (record.labels.size() == max_labels) {
    fail("{}:{}: a document may have {} labels and this has more; check --label", sink.name(), line,
         max_labels);
  }
  record.labels.emplace_back(label);
}

bool are_flags(std::span<const Column> columns) {
  std::size_t flags = 0;
  std::size_t filled = 0;
  for (const Column& column : columns) {
    if (column.name == column_name(column.position)) return false;
    flags += column.flags;
    filled += column.filled;
  }
  // A majority suffices, so a stray cell is reported rather than making 0 and 1 category names.
  return columns.size() > 1 && 4 * flags > 3 * filled;
}

std::size_t read_labels(const Row& row, std::span<const Column> columns, Record& record,
                        const Sink& sink) {
  const bool by_flags = are_flags(columns);
  const std::string& separator = sink.settings.label_separator;
  std::vector<Item> flags;
  std::size_t missing = 0;
  for (const Column& column : columns) {
    const std::string value = column.value_in(row);
    std::string_view cell = trim(value);
    if (is_missing(cell, sink.settings)) {
      ++missing;
    } else if (by_flags) {
      if (!cell.empty())
        flags.push_back(
            {column.path.empty() ? column.name : std::string(split(column.path, ".").back()),
             std::string(cell)});
    } else if (is_bracketed(cell)) {
      add_list(cell, column, record, sink);
    } else {
      for (std::size_t end = 0; !separator.empty() && (end = cell.find(separator)) != cell.npos;) {
        add_label(record, without_zero_fraction(trim(cell.substr(0, end))), sink, record.line);
        cell.remove_prefix(end + separator.size());
      }
      add_label(record, without_zero_fraction(trim(cell)), sink, record.line);
    }
  }
  if (by_flags) add_flags(flags, record, sink);
  record.in_no_category = record.in_no_category && record.labels.empty();
  return missing;
}

}  // namespace fstore::reading
