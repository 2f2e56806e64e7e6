#include "read/lists.h"

#include <simdjson.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/strings.h"
#include "read/decode.h"
#include "read/limits.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

constexpr std::string_view openers = "[({";
constexpr std::string_view closers = "])}";

/// Consumes a string in single or double quotes. Python's escapes are converted to JSON's.
std::optional<std::string> take_string(std::string_view& text) {
  std::string json = "\"";
  std::size_t at = 1;
  for (; at + 1 < text.size() && text[at] != text[0]; ++at) {
    if (text[at] != '\\') {
      json += text[at] == '"' ? "\\\"" : text.substr(at, 1);
    } else {
      ++at;
      json += text[at] == '\'' ? "'" : text[at] == 'x' ? "\\u00" : text.substr(at - 1, 2);
    }
  }
  thread_local simdjson::dom::parser parser;
  std::string_view value;
  if (at >= text.size() || text[at] != text[0] ||
      parser.parse(json + '"').get(value) != simdjson::SUCCESS)
    return std::nullopt;
  text.remove_prefix(at + 1);
  return without_nuls(value);
}

/// NumPy puts only spaces between numbers, while pandas prints [credit card, loan].
void add_bare(std::string_view text, const std::string& key, std::vector<Item>& items) {
  const std::string spaced = collapse_spaces(text);
  std::vector<std::string_view> words = split(spaced, " ");
  const auto is_value = [](std::string_view word) {
    return number_in<double>(word) || flag_in(word);
  };
  if (!std::ranges::all_of(words, is_value)) words = {text};
  for (const std::string_view word : words) {
    if (!is_one_of(word, "null None nan NaN")) items.push_back({key, std::string(word), true});
  }
}

}  // namespace

bool is_bracketed(std::string_view cell) {
  if (cell.starts_with("array([") || cell.starts_with("list([") || cell == "set()") return true;
  if (cell.size() < 2 || openers.find(cell[0]) == npos) return false;
  if (cell[1] == '\'' || cell[1] == '"') return true;
  if (cell[0] != '(') return cell.back() == closers[openers.find(cell[0])];
  return cell.starts_with("(np.") || cell.find_first_not_of("(0123456789, )") == npos;
}

std::optional<std::vector<Item>> parse_list(std::string_view cell) {
  if (cell.size() > megabyte) return std::nullopt;
  std::vector<Item> items;
  std::string awaited;  // the closers of the brackets that are open
  std::string key;
  do {
    const char first = cell[0];
    const bool in_object = awaited.ends_with('}');
    const std::size_t end =
        std::min(cell.find_first_of(in_object ? ",[](){}'\":" : ",[](){}'\""), cell.size());
    const std::string_view bare = trim(cell.substr(0, end));
    if (first == '\'' || first == '"') {
      const auto value = take_string(cell);
      if (!value) return std::nullopt;
      items.push_back({key, *value});
      continue;
    }
    std::size_t size = std::max<std::size_t>(end, 1);
    if (openers.find(first) != npos) {
      const bool is_choices = in_object && key == "choices";
      if (is_choices) key.clear();
      if (!is_choices && !awaited.empty() && !(awaited == ")" && items.empty() && first == '['))
        return std::nullopt;
      awaited += closers[openers.find(first)];
    } else if (closers.find(first) != npos) {
      if (!awaited.ends_with(first)) return std::nullopt;
      awaited.pop_back();
    } else if (first == ':' && in_object && !items.empty()) {
      key = std::move(items.back().value);
      items.pop_back();
    } else if (cell.substr(end).starts_with('(') && (bare.starts_with("np.") || awaited.empty())) {
      awaited += ')';  // a call, such as np.str_('a') or array(['a'])
      ++size;
    } else if (bare.starts_with("dtype=")) {
      size = std::min(cell.find(')'), cell.size());
    } else if (bare.find("...") != npos) {
      return std::nullopt;  // NumPy and pandas leave out the middle of a long list
    } else if (cell.substr(end).starts_with('\'')) {
      if (bare != "u") return std::nullopt;
    } else if (!bare.empty()) {
      add_bare(bare, key, items);
    }
    cell.remove_prefix(size);
  } while (!(cell = trim(cell)).empty() && !awaited.empty());
  return cell.empty() && awaited.empty() ? std::optional(std::move(items)) : std::nullopt;
}

std::optional<bool> flag_in(std::string_view cell) {
  if (const auto number = number_in<double>(cell))
    return *number == 0 || *number == 1 ? std::optional(*number == 1) : std::nullopt;
  if (cell.size() > 5) return std::nullopt;
  const std::string word = normal_name(cell);
  if (is_one_of(word, "true yes y x")) return true;
  return is_one_of(word, "false no n") ? std::optional(false) : std::nullopt;
}

bool is_withheld(std::string_view cell) { return without_zero_fraction(cell) == "-1"; }

std::string_view without_zero_fraction(std::string_view value) {
  if (!value.ends_with(".0")) return value;
  const std::string_view whole = value.substr(0, value.size() - 2);
  return is_whole_number(whole) ? whole : value;
}

}  // namespace fstore::reading
