#include "read/category_file.h"

#include <algorithm>

#include "base/strings.h"
#include "model/category_list.h"
#include "read/csv.h"
#include "read/decode.h"
#include "read/files.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr std::string_view name_headings =
    "name names category categories label labels class classes intent intents topic topics";

/// The lines that say something, without comments or the marks of a list.
std::vector<std::string_view> listed_lines(std::string_view text) {
  const char line_end = reading::line_end_of(text);
  std::vector<std::string_view> lines;
  for (std::string_view line : split(text, {&line_end, 1})) {
    for (const std::string_view bullet : {"- ", "* ", "• "}) {
      if (trim(line).starts_with(bullet)) line = trim(line).substr(bullet.size());
    }
    if (!trim(line).empty() && !line.starts_with("# ")) lines.push_back(line);
  }
  return lines;
}

/// What comes between a name and its description: the separator that is first on the most lines. A
/// name may itself hold a comma or a semicolon, so those count only if they are on most lines.
std::string_view separator_of_descriptions(const std::vector<std::string_view>& lines,
                                           bool is_csv) {
  constexpr std::string_view separators[] = {"\t", ": ", "：", ";", ","};
  std::size_t votes[std::size(separators)] = {};
  for (const std::string_view line : lines) {
    const std::size_t start = line.starts_with('"') ? line.find('"', 1) : 0;
    const auto place = [&](std::string_view separator) { return line.find(separator, start); };
    const auto* first = std::ranges::min_element(separators, {}, place);
    if (place(*first) != npos) ++votes[first - separators];
  }
  const std::size_t best = std::ranges::max_element(votes) - votes;
  return best < 3 || is_csv || 2 * votes[best] > lines.size() ? separators[best] : "\t";
}

std::vector<reading::Cells> category_rows(const std::string& path, std::string_view text) {
  const std::vector<std::string_view> lines = listed_lines(text);
  const std::string_view separator =
      separator_of_descriptions(lines, fold_case(path).ends_with(".csv"));
  std::vector<reading::Cells> rows;
  if (separator.size() > 1) {
    for (const std::string_view line : lines) {
      const std::size_t at = line.find(separator);
      std::string_view name = trim(line.substr(0, at));
      if (name.ends_with(':')) name.remove_suffix(1);
      rows.push_back({std::string(name)});
      if (at != npos) rows.back().emplace_back(line.substr(at + separator.size()));
    }
    return rows;
  }
  const std::string table = join(lines, "\n");
  reading::Input input = reading::input_of(path, table);
  for (reading::Cells cells; reading::next_row(input, {separator[0], '"', '\n', true}, cells);) {
    while (!cells.empty() && trim(cells.back()).empty()) cells.pop_back();
    if (!cells.empty()) rows.push_back(cells);
  }
  // A single row of three cells or more is a list of names.
  if (rows.size() != 1 || rows[0].size() < 3) return rows;
  for (const std::string& name : reading::Cells(rows[0])) rows.push_back({name});
  return {rows.begin() + 1, rows.end()};
}

/// Removes any header, a title above it, and the columns before that of the names.
void drop_heading(std::vector<reading::Cells>& rows) {
  for (std::size_t row = 0; row < std::min<std::size_t>(rows.size(), 2); ++row) {
    const auto heading = std::ranges::find_if(rows[row], [](const std::string& cell) {
      return is_one_of(fold_case(trim(cell)), name_headings);
    });
    const std::size_t column = heading - rows[row].begin();
    if (heading != rows[row].end()) {
      rows.erase(rows.begin(), rows.begin() + row + 1);
      std::erase_if(rows, [&](const reading::Cells& cells) { return cells.size() <= column; });
      for (reading::Cells& cells : rows) cells.erase(cells.begin(), cells.begin() + column);
      return;
    }
    // A title has one cell, and the header below it has more.
    if (rows[row].size() > 1 || row + 1 == rows.size() || rows[row + 1].size() == 1) return;
  }
}

std::string text_of_file(const std::string& path) {
  reading::Input file = reading::decode({path, reading::open_path(path)}, "", true);
  const std::string_view text = file.rest();
  if (text.find("\uFFFD") != npos) fail("{}: expected plain text; save the file as UTF-8", path);
  return std::string(text);
}

}  // namespace

StringMap read_category_file(const std::string& path) {
  const std::string text = text_of_file(path);
  if (trim(text).starts_with('[') || trim(text).starts_with('{')) return parse_category_json(text);

  std::vector<reading::Cells> rows = category_rows(path, text);
  drop_heading(rows);
  StringMap descriptions;
  for (const reading::Cells& row : rows) {
    const std::string description = join(std::span(row).subspan(1), ",");
    const std::string name(trim(row.front()));
    if (name.empty())
      fail("{}: expected a name before the description '{:.40}'", path, description);
    std::string& kept = descriptions[name];
    kept += kept.empty() ? "" : " ";
    kept += trim(description);
  }
  if (descriptions.empty()) fail("{}: expected the names of categories, one to a line", path);
  return descriptions;
}

}  // namespace fstore
