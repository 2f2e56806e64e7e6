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

/// What comes between a name and its description: the separator that is first on the most lines. A
/// name may itself hold a comma or a semicolon, so those count only if they are on half the lines.
std::string_view separator_of_descriptions(const std::vector<std::string_view>& lines,
                                           bool is_csv) {
  constexpr std::string_view separators[] = {"\t", ": ", ";", ","};
  std::size_t votes[std::size(separators)] = {};
  for (const std::string_view line : lines) {
    const std::size_t start = line.starts_with('"') ? line.find('"', 1) : 0;
    const auto place = [&](std::string_view separator) { return line.find(separator, start); };
    const auto* first = std::ranges::min_element(separators, {}, place);
    if (place(*first) != npos) ++votes[first - separators];
  }
  const std::size_t best = std::ranges::max_element(votes) - votes;
  return best < 2 || is_csv || 2 * votes[best] > lines.size() ? separators[best] : "\t";
}

bool is_category_header(const reading::Cells& cells) {
  return is_one_of(fold_case(trim(cells[0])),
                   "name names category categories label labels class classes intent intents") &&
         (cells.size() == 1 ||
          is_one_of(fold_case(trim(cells[1])), "description descriptions definition meaning text"));
}

std::vector<reading::Cells> category_rows(const std::string& path, std::string_view text) {
  const char line_end = reading::line_end_of(text);
  std::vector<std::string_view> lines = split(text, {&line_end, 1});
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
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
  reading::Input input = reading::input_of(path, text);
  const reading::Dialect dialect{separator[0], '"', line_end, true};
  for (reading::Cells cells; reading::next_row(input, dialect, cells);) {
    while (!cells.empty() && trim(cells.back()).empty()) cells.pop_back();
    if (!cells.empty()) rows.push_back(cells);
  }
  return rows;
}

}  // namespace

StringMap read_category_file(const std::string& path) {
  reading::Input file = reading::decode({path, reading::open_path(path)}, "");
  const std::string_view text = file.rest();
  if (trim(text).starts_with('[') || trim(text).starts_with('{')) return parse_category_json(text);

  const std::vector<reading::Cells> rows = category_rows(path, text);
  // A title may stand above the header.
  const auto near_top = rows.begin() + std::min<std::size_t>(rows.size(), 3);
  auto header = std::find_if(rows.begin(), near_top, is_category_header);
  if (header != rows.begin() && header != near_top && header->size() == 1) header = near_top;
  StringMap descriptions;
  for (auto row = header == near_top ? rows.begin() : header + 1; row != rows.end(); ++row) {
    const std::string description = join(std::span(*row).subspan(1), ",");
    const std::string name(trim(row->front()));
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
