#include "read/profile.h"

#include <algorithm>
#include <cstdint>
#include <set>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/strings.h"
#include "read/json_paths.h"
#include "read/lists.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

/// With fewer rows than this, even a categorical column may have no repeated value.
constexpr std::size_t rows_to_repeat = 20;

/// Two numbers or more, with only punctuation and the words of dates between them.
bool is_date(std::string_view cell) {
  if (cell.size() > 40 || number_in<double>(cell)) return false;
  const Cells words = words_of(cell, "0123456789/.,:+");
  return cell.find_first_of("-/.: ") != npos && std::ranges::count_if(cell, is_digit) >= 3 &&
         std::ranges::all_of(words, [](const std::string& word) {
           return is_one_of(word.substr(0, 3),
                            "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri "
                            "sat sun am pm t z utc gmt pdt pst st nd rd th 年 月 日");
         });
}

/// How many of a column's cells have each form.
struct Forms {
  std::size_t numbers = 0, fractions = 0, long_numbers = 0, dates = 0;
  std::size_t lists = 0, nested = 0, wordy = 0, with_digits = 0, flag_vectors = 0;
  std::set<std::size_t> list_lengths;

  void add(std::string_view cell, bool is_container) {
    const auto items = is_bracketed(cell) ? parse_list(cell) : std::nullopt;
    if (number_in<double>(cell)) {
      ++numbers;
      fractions += without_zero_fraction(cell).find('.') != npos && cell.find('+') == npos;
      long_numbers += without_zero_fraction(cell).size() > 5;
    } else if (items) {
      const auto is_flag = [](const Item& item) { return flag_in(item.value).has_value(); };
      const auto is_label = [&](const Item& item) { return item.key.empty() || is_flag(item); };
      ++(std::ranges::all_of(*items, is_label) ? lists : nested);
      list_lengths.insert(items->size());
      flag_vectors += std::ranges::all_of(*items, [&](const Item& item) {
        return item.key.empty() && item.is_bare && is_flag(item);
      });
    } else if (is_container) {
      ++nested;
    } else if (is_date(cell)) {
      ++dates;
    } else {
      wordy += is_wordy(cell);
    }
    with_digits += std::ranges::any_of(cell, is_digit);
  }
};

Holds judge(const Column& column, const Forms& forms) {
  const std::size_t filled = column.filled;
  const auto most = [&](std::size_t count) { return 2 * count > filled; };
  if (filled == 0) return Holds::nothing;
  if (column.flags == filled) return Holds::flags;
  if (most(forms.nested)) return Holds::nested;
  if (most(forms.lists)) return Holds::categories;
  if (most(forms.dates)) return Holds::dates;
  if (forms.numbers == filled && forms.fractions > 0) {
    const bool scattered = most(column.distinct) || forms.long_numbers > 0;
    return scattered && column.distinct > 2 ? Holds::scores : Holds::categories;
  }
  if (most(forms.long_numbers)) return Holds::identifiers;
  if (2 * forms.wordy >= filled && 5 * column.distinct > filled) return Holds::words;
  const bool counts_up = column.distinct == filled && filled > 2 && most(forms.with_digits);
  const bool repeats = filled < rows_to_repeat ? !counts_up : !most(column.distinct);
  return repeats ? Holds::categories : Holds::identifiers;
}

Column measured(Column column, std::span<const Row> sample) {
  Forms forms;
  std::set<std::uint64_t> values;
  for (const Row& row : sample) {
    const std::string value = column.value_in(row);
    const std::string_view cell = trim(value);
    if (cell.empty() || is_one_of(cell, "#N/A N/A NULL nan NaN")) continue;
    ++column.filled;
    column.bytes += cell.size();
    column.flags += flag_in(cell) || is_withheld(cell);
    values.insert(hash_bytes(cell));
    const bool is_container = row.holds_json(column.position) && is_bracketed(cell);
    column.containers += is_container;
    forms.add(cell, is_container);
  }
  column.distinct = values.size();
  column.numeric = forms.numbers + forms.dates;
  column.holds = judge(column, forms);
  const std::set<std::size_t>& lengths = forms.list_lengths;
  if (forms.flag_vectors == column.filled && lengths.size() == 1 && *lengths.begin() > 1)
    column.one_hot_length = *lengths.begin();
  return column;
}

}  // namespace

std::string Column::value_in(const Row& row) const {
  return path.empty() ? std::string(row.cell(position)) : value_at(row.cell(position), path);
}

std::vector<Column> profile(const Cells& names, std::span<const Row> sample) {
  std::vector<Column> columns;
  for (std::size_t i = 0; i < names.size(); ++i) columns.push_back(measured({names[i], i}, sample));
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::set<std::string> paths;
    for (const Row& row : sample) add_paths(row.cell(i), paths);
    for (const std::string& path : paths)
      columns.push_back(measured({names[i] + "." + path, i, path}, sample));
  }
  return columns;
}

bool is_numeric(std::string_view cell) { return number_in<double>(trim(cell)) || is_date(cell); }

bool is_wordy(std::string_view cell) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  return trim(cell).find_first_of(" \n") != npos ||
         (cell.size() > 24 && !std::ranges::all_of(cell, is_ascii));
}

}  // namespace fstore::reading
