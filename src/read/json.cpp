#include "read/json.h"

#include <simdjson.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "read/decode.h"
#include "read/limits.h"
#include "read/names.h"
#include "read/table.h"

namespace fstore::reading {

namespace {

constexpr std::string_view blanks = " \t\r\n";

/// One value of an object or an array, not yet parsed. In an array, its key is empty.
struct Member {
  std::string key;
  std::string_view json;

  bool is_container() const { return json.starts_with('{') || json.starts_with('['); }
};

using Members = std::vector<Member>;

/// Consumes white space, and returns the character after it: '\0' at the end.
char next_character(Input& text) {
  while (!text.peek(1).empty()) {
    text.consume(std::min(text.view().find_first_not_of(blanks), text.view().size()));
    if (!text.view().empty()) return text.view()[0];
  }
  return '\0';
}

/// The size of the value that the text starts with, or npos if it is cut short. Only brackets and
/// strings are followed, so that a file of any size can go to simdjson one cell at a time.
std::size_t value_size(std::string_view text) {
  if (text.substr(0, 1).find_first_of("\"{[") != 0) return text.find_first_of(",:]}");
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      // A quote is escaped if an odd number of backslashes stands before it.
      do {
        if ((at = text.find('"', at + 1)) == text.npos) return at;
      } while ((at - text.find_last_not_of('\\', at - 1)) % 2 == 0);
    } else if (text[at] == '{' || text[at] == '[') {
      if (++depth > max_json_depth) return 0;
    } else if (text[at] == '}' || text[at] == ']') {
      --depth;
    }
    if (depth == 0) return at + 1;
  }
  return text.npos;
}

class JsonReader {
 public:
  explicit JsonReader(const Sink& sink) : sink_(sink), table_(Table::Kind::named, sink) {}

  void read(Input& text) {
    for (bool first = true; next_character(text) != '\0'; first = false) {
      if (next_character(text) == '[') {
        read_array(text);
        continue;
      }
      const std::string json(take_container(text));
      const Members members = members_of(json);
      const bool is_file = first && holds_rows(members) && next_character(text) == '\0';
      is_file ? read_collection(json, "") : add_row(members, "");
    }
    table_.finish();
  }

 private:
  [[noreturn]] void refuse(std::string_view expected, std::string_view found) const {
    fail(R"({}:{}: expected {}, found {}; write each document as {{"text": ..., "label": ...}})",
         sink_.name(), line_, expected, found.empty() ? "the end" : "'" + excerpt(found) + "'");
  }

  std::string_view take_container(Input& text) {
    const char first = next_character(text);
    line_ = text.line();
    if (first != '{' && first != '[') refuse("a JSON object", text.view());
    std::size_t size = 0;
    while ((size = value_size(text.view())) == std::string_view::npos) {
      if (!text.more()) refuse("an end to the object that starts here", "");
    }
    if (size == 0)
      refuse(fmt::format("JSON that nests at most {} deep", max_json_depth), text.view());
    const std::string_view json = text.view().substr(0, size);
    text.consume(size);
    return json;
  }

  void read_array(Input& text) {
    text.consume(1);
    for (char c = next_character(text); c != ']';) {
      add_row(members_of(take_container(text)), "");
      c = next_character(text);
      if (c == ']') break;
      if (c != ',') refuse("a comma or ]", text.view());
      text.consume(1);
      c = next_character(text);
    }
    text.consume(1);
  }

  Members members_of(std::string_view json) {
    const bool is_object = json.starts_with('{');
    if (!json.ends_with(is_object ? '}' : ']')) refuse("an object or an array", json);
    std::string_view rest = trim(json.substr(1));
    const auto take = [&](char after) {
      const std::string_view value = trim(rest.substr(0, value_size(rest)));
      rest = trim(rest.substr(value.size()));
      if (value.empty() || (!rest.starts_with(after) && (after == ':' || rest.size() != 1)))
        refuse(fmt::format("a value and '{}'", after), rest);
      rest = trim(rest.substr(1));
      return value;
    };
    Members members;
    while (rest.size() > 1) {
      // `take` may throw, and GCC 12 mishandles that inside a braced initialiser.
      Member member;
      if (is_object) {
        const std::string_view key = take(':');
        member.key = cell_of({"a key", key});
      }
      member.json = take(',');
      members.push_back(std::move(member));
    }
    return members;
  }

  /// A string's text, or any other value as JSON. Null is blank, as is the NaN that Python writes.
  std::string cell_of(const Member& member) {
    const std::string_view json = member.json;
    if (json == "null" || json == "NaN") return "";
    // A whole number is kept as written: an id may be too long for 64 bits.
    if (is_whole_number(json) && json.find('0') > json.find_first_not_of('-'))
      return std::string(json);
    padded_.reserve(json.size() + simdjson::SIMDJSON_PADDING);
    simdjson::dom::element value;
    if (parser_.parse(padded_.assign(json)).get(value) != simdjson::SUCCESS) {
      fail("{}:{}: expected valid JSON for {}, found {}; correct it", sink_.name(), line_,
           member.key.empty() ? "an item" : excerpt(member.key), excerpt(json));
    }
    if (value.is_string()) return without_nuls(value.get_string());
    return value.is_number() ? std::string(json) : simdjson::minify(value);
  }

  static Cells keys_of(const Members& members) {
    Cells keys;
    for (const Member& member : members) keys.push_back(member.key);
    return keys;
  }

  bool has_text(const Members& members) const {
    return std::ranges::any_of(members, [&](const Member& member) {
      return member.json.starts_with('"') && names_text({member.key}, sink_.settings);
    });
  }

  /// Whether an outermost object may hold many documents, rather than be one.
  bool holds_rows(const Members& members) const {
    if (std::ranges::any_of(members, is_list_of_rows)) return !has_text(members);
    return members.size() > 1 && std::ranges::all_of(members, &Member::is_container);
  }

  static bool is_list_of_rows(const Member& member) {
    return member.json.starts_with('[') && Member{"", trim(member.json.substr(1))}.is_container();
  }

  /// Whether the members are columns: arrays of one length, or objects keyed by row numbers.
  bool are_columns(const Members& members) {
    std::set<std::size_t> lengths;
    for (const Member& member : members) {
      if (!member.is_container() || is_whole_number(member.key) || member.key == "columns")
        return false;
      const Members cells = members_of(member.json);
      if (!std::ranges::all_of(
              cells, [](auto& cell) { return cell.key.empty() || is_whole_number(cell.key); }))
        return false;
      if (!cells.empty() && cells[0].json.starts_with('{') && has_text(members_of(cells[0].json)))
        return false;
      if (member.json.starts_with('[')) lengths.insert(cells.size());
    }
    return lengths.size() <= 1;
  }

  /// Whether the members are categories, each with a list of its texts.
  bool are_classes(const Members& members) {
    const Settings& settings = sink_.settings;
    const Cells keys = keys_of(members);
    return settings.text.empty() && settings.label.empty() && !settings.predicting &&
           keys.size() > 1 && usual_names(keys) == 0 && !names_text(keys, settings) &&
           std::ranges::all_of(members, [&](const Member& member) {
             if (!member.json.starts_with('[')) return false;
             const Members items = members_of(member.json);
             std::set<std::string_view> texts;
             for (const Member& item : items) {
               if (item.json.starts_with('"') && is_wordy(item.json)) texts.insert(item.json);
             }
             return 2 * texts.size() > items.size();
           });
  }

  /// Reads rows in an array or under keys, columns of either form, or splits of any of those.
  void read_collection(std::string_view json, const std::string& split) {
    const Members members = members_of(json);
    const Cells keys = keys_of(members);
    Members lists;
    std::ranges::copy_if(members, std::back_inserter(lists), is_list_of_rows);
    auto enter = [&, line = line_, from = json.data()](const Member& member) mutable {
      line_ = line += count_lines({std::exchange(from, member.json.data()), member.json.data()});
      return member.json;
    };
    const auto is_split = [](const std::string& key) { return !split_in_name(key).empty(); };
    if (json.starts_with('[')) {
      for (const Member& row : members) add_row(members_of(enter(row)), split);
    } else if (split.empty() && std::ranges::count_if(keys, is_split) > 1) {
      for (const Member& part : members) {
        if (is_split(part.key) || is_list_of_rows(part))
          read_collection(enter(part), normal_split(part.key));
      }
    } else if (are_classes(members)) {
      for (const Member& category : members) {
        const std::string label = json_quote(category.key);
        for (const Member& text : members_of(enter(category)))
          add_row({{"text", text.json}, {"label", label}}, split);
      }
    } else if (lists.size() < members.size() && are_columns(members)) {
      read_columns(members, split);
    } else if (lists.size() == 1) {
      const auto header = std::ranges::find(members, "columns", &Member::key);  // pandas layout
      if (header != members.end() && header->json.starts_with('['))
        name_items(members_of(header->json));
      read_collection(enter(lists[0]), split);
    } else if (!std::ranges::all_of(members, [](auto& row) { return row.json.starts_with('{'); })) {
      fail(
          "{}: expected one list of documents, columns of one length, or splits such as train and "
          "test, found {}; save the documents by themselves",
          sink_.name(), excerpt(join(keys, ", ")));
    } else {
      for (const Member& row : members) {
        Members fields = members_of(enter(row));
        const std::string key = json_quote(row.key);
        if (!is_whole_number(row.key)) fields.insert(fields.begin(), {"key", key});
        add_row(fields, split);
      }
    }
  }

  void read_columns(const Members& columns, const std::string& split) {
    std::vector<Members> rows;
    std::map<std::string, std::size_t> places;
    for (const Member& column : columns) {
      std::size_t count = 0;
      for (const Member& cell : members_of(column.json)) {
        const std::string index = cell.key.empty() ? std::to_string(count++) : cell.key;
        const std::size_t place = places.try_emplace(index, places.size()).first->second;
        rows.resize(places.size());
        rows[place].push_back({column.key, cell.json});
      }
    }
    for (const Members& row : rows) add_row(row, split);
  }

  void name_items(const Members& header) {
    for (const Member& name : header) item_names_.push_back(cell_of(name));
  }

  void add_row(const Members& members, const std::string& split) {
    if (members.empty()) return;
    if (positions_.empty() && item_names_.empty() && members[0].key.empty()) {
      name_items(members);
      if (names_text(item_names_, sink_.settings) && usual_names(item_names_) > 1) return;
      item_names_.clear();
    }
    Row row{line_};
    const auto set = [&](const std::string& name, std::string cell, bool is_json) {
      const auto [found, is_new] = positions_.try_emplace(name, positions_.size());
      if (is_new) table_.add_column(name);
      row.cells.resize(positions_.size());
      row.is_json.resize(positions_.size());
      row.cells[found->second] = std::move(cell);
      row.is_json[found->second] = is_json;
    };
    const bool is_array = std::ranges::all_of(members, &std::string::empty, &Member::key);
    for (std::size_t i = 0; i < members.size(); ++i) {
      set(!is_array                ? members[i].key
          : i < item_names_.size() ? item_names_[i]
                                   : column_name(i),
          cell_of(members[i]), !members[i].json.starts_with('"'));
    }
    if (!split.empty()) set("split", split, false);
    table_.add(row);
  }

  const Sink& sink_;
  Table table_;
  std::size_t line_ = 1;
  std::map<std::string, std::size_t> positions_;
  Cells item_names_;  // for rows that are arrays
  std::string padded_;
  simdjson::dom::parser parser_;
};

}  // namespace

void read_json(Input& text, const Sink& sink) { JsonReader(sink).read(text); }

bool starts_json_records(std::string_view text) {
  text = trim(text);
  const bool in_array = text.starts_with('[');
  if (in_array) text = trim(text.substr(1));
  if (!text.starts_with('{') && !(in_array && text.starts_with('['))) return false;
  const std::string_view inside = trim(text.substr(1));
  return inside.starts_with('"') || (text[0] == '[' && !inside.empty() && is_digit(inside[0]));
}

}  // namespace fstore::reading
