#include "read/header.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "read/columns.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

enum class Look { header, document, either };

/// Compares the first row with the profile of the rows under it.
Look look_of(std::span<const Row> rows, const Settings& settings) {
  const Cells& cells = rows[0].cells;
  const auto below = rows.subspan(1, std::min<std::size_t>(rows.size() - 1, 1000));
  std::vector<Column> columns = profile(cells, below);
  columns.resize(cells.size());
  const Column& longest = *std::ranges::max_element(columns, {}, &Column::bytes);
  if (usual_names({longest.name}) > 0 || names_text({longest.name}, settings)) return Look::header;
  bool fits_in = false;
  for (const Column& column : columns) {
    if (trim(column.name).empty() || column.filled == 0) continue;
    const bool recurs = std::ranges::any_of(below, [&](const Row& row) {
      return row.cell(column.position) == column.name && row.cells != cells;
    });
    // A header has a word above numbers, or a column number above words (pandas's default).
    const bool numbers = column.numeric == column.filled;
    if (!recurs && (is_numeric(column.name)
                        ? column.name == std::to_string(column.position) && column.numeric == 0
                        : numbers))
      return Look::header;
    fits_in = fits_in || recurs || numbers;
  }
  if (fits_in) return Look::document;
  const bool is_named = names_text(cells, settings) || usual_names(cells) > 0;
  return is_named || !is_wordy(longest.name) ? Look::header : Look::either;
}

}  // namespace

std::optional<std::size_t> find_header(std::span<const Row> rows, const Sink& sink) {
  const Settings& settings = sink.settings;
  if (settings.no_header) return std::nullopt;
  std::optional<std::size_t> first_wide;
  std::size_t fullest = 0;
  for (std::size_t i = 0; i < std::min(rows.size(), max_title_rows); ++i) {
    const Cells& cells = rows[i].cells;
    const std::size_t count = filled(cells);
    if (count < 2) continue;
    const bool is_plainly_named = names_text(cells, settings) && usual_names(cells) > 1;
    const bool is_named = is_plainly_named || (count > fullest && names_text(cells, settings));
    if (is_plainly_named || (is_named && look_of(rows.subspan(i), settings) == Look::header)) {
      if (first_wide && look_of(rows.subspan(*first_wide), settings) == Look::document) break;
      return i;
    }
    if (!first_wide || count > 2 * fullest) first_wide = i;
    fullest = std::max(fullest, count);
  }
  const std::size_t position = names_text(rows[0].cells, settings) ? 0 : first_wide.value_or(0);
  const Look look = look_of(rows.subspan(position), settings);
  if (look == Look::either) {
    fail(
        "{}:{}: cannot tell whether '{}' is a header; pass --no-header if it is a document, or "
        "else --text with the name of the text's column",
        sink.name(), rows[position].line, excerpt(join(rows[position].cells, ", ")));
  }
  return look == Look::header ? std::optional(position) : std::nullopt;
}

}  // namespace fstore::reading
