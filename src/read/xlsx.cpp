// Reads cell values from an Office Open XML workbook (ECMA-376). Styles only identify dates.

#include <unicode/unistr.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/numbers.h"
#include "base/strings.h"
#include "read/formats.h"
#include "read/header.h"
#include "read/names.h"
#include "read/table.h"
#include "read/xml.h"
#include "text/unicode.h"

namespace fstore::reading {

namespace {

struct Sheet {
  std::string name;
  std::string part;
  bool visible;
};

/// Part names are case-insensitive.
const File* find_part(const std::vector<File>& members, std::string_view name) {
  const std::string folded = fold_case(name);
  const auto found = std::ranges::find_if(members, [&](const File& file) {
    return file.name.size() == name.size() && fold_case(file.name) == folded;
  });
  return found == members.end() ? nullptr : &*found;
}

/// Any UTF-16 code unit may be written as _xHHHH_, and control characters must be.
std::string decode_hex_escapes(std::string_view text) {
  constexpr std::size_t size = std::string_view("_x0000_").size();
  if (text.find("_x") == text.npos) return std::string(text);
  icu::UnicodeString plain;
  for (std::size_t at = 0; (at = text.find("_x")) != text.npos && at + size <= text.size();) {
    const auto unit = text[at + size - 1] == '_'
                          ? number_in<std::uint16_t>(text.substr(at + 2, 4), 16)
                          : std::nullopt;
    plain += icu::UnicodeString::fromUTF8(text.substr(0, at));
    plain += static_cast<char16_t>(unit == 0 ? ' ' : unit.value_or('_'));
    text.remove_prefix(at + (unit ? size : 1));
  }
  std::string utf8;
  return plain.toUTF8String(utf8).append(text);
}

/// The text of a string or a cell: its value or its runs, without formula or phonetic hints.
std::string content_of(XmlReader& xml) {
  std::string content;
  xml.for_each_inside([&] {
    if (xml.name() == "t" || xml.name() == "v") {
      content += xml.text();
    } else if (xml.name() == "rPh") {
      xml.text();
    }
  });
  return decode_hex_escapes(content);
}

/// "C7" is in column 3.
std::size_t column_number(std::string_view reference) {
  std::size_t number = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter >= 'A' && letter <= 'Z') number = number * 26 + (letter - 'A' + 1);
  }
  return number;
}

enum class Shows { number, time, date };

/// Judges a number format by its letters outside quotes, brackets and escapes. An e is the year
/// of an East Asian era.
Shows shown_by(std::string_view format) {
  const std::string code =
      replace_all(replace_all(replace_all(fold_case(format), "general", ""), "e+", ""), "e-", "");
  Shows shown = Shows::number;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == 'd' || c == 'y' || c == 'e' || code.substr(at, 3) == "mmm") return Shows::date;
    if (c == 'h' || c == 's' || c == 'm') shown = Shows::time;
    if (c == '\\' || c == '_' || c == '*') ++at;
    if (c == '"' || c == '[') at = std::min(code.find(c == '[' ? ']' : c, at + 1), code.size());
  }
  return shown;
}

/// What each cell style shows. The built-in formats that differ by country are taken as dates.
std::vector<Shows> read_styles(XmlReader xml) {
  std::map<std::string, Shows> own_formats;
  std::vector<Shows> styles;
  while (xml.next_element()) {
    if (xml.name() == "numFmt")
      own_formats[xml.attribute("numFmtId")] = shown_by(xml.attribute("formatCode"));
    if (xml.name() != "cellXfs") continue;
    xml.for_each_inside([&] {
      if (xml.name() != "xf") return;
      const std::string id = xml.attribute("numFmtId");
      const bool is_date =
          is_one_of(id, "14 15 16 17 22 27 28 29 30 31 34 35 36 50 51 52 53 54 55 56 57 58");
      const bool is_time = is_one_of(id, "18 19 20 21 32 33 45 46 47");
      styles.push_back(own_formats.contains(id) ? own_formats[id]
                       : is_date                ? Shows::date
                       : is_time                ? Shows::time
                                                : Shows::number);
    });
  }
  return styles;
}

std::string clock_time(std::int64_t seconds) {
  return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

/// Formats days since 30 December 1899 as 2025-01-31 or 2025-01-31 09:30:00. Returns nothing before
/// March 1900, where programs disagree, or after the year 9999.
std::optional<std::string> iso_date(double serial) {
  namespace time = std::chrono;
  if (!(serial >= 61 && serial < 2958466)) return std::nullopt;
  const auto moment =
      time::sys_days(time::year(1899) / 12 / 30) + time::seconds(std::llround(serial * 86400));
  const auto midnight = time::floor<time::days>(moment);
  const time::year_month_day date(midnight);
  const auto seconds = (moment - midnight).count();
  const std::string day =
      fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  return seconds == 0 ? day : day + " " + clock_time(seconds);
}

class Workbook {
 public:
  Workbook(const std::vector<File>& members, Expansion& expansion, const Sink& sink)
      : members_(members), expansion_(expansion), sink_(sink) {
    std::filesystem::path main = "xl/workbook.xml";
    for_each_relationship("", [&](XmlReader& xml, const std::string& part) {
      if (xml.attribute("Type").ends_with("/officeDocument")) main = part;
    });
    std::map<std::string, std::string> parts;
    std::string strings_part;
    for_each_relationship(main, [&](XmlReader& xml, const std::string& part) {
      parts[xml.attribute("Id")] = part;
      if (xml.attribute("Type").ends_with("/sharedStrings")) strings_part = part;
      if (xml.attribute("Type").ends_with("/styles") && find_part(members, part) != nullptr)
        styles_ = read_styles(open(part));
    });
    if (find_part(members, "content.xml") != nullptr)
      fail("{}: found an OpenDocument file; save it as .xlsx, CSV or plain text", sink.name());
    for (XmlReader xml = open(main.native()); xml.next_element();) {
      if (xml.name() == "workbookPr" && is_one_of(xml.attribute("date1904"), "1 true"))
        first_day_ = 1462;
      if (xml.name() != "sheet") continue;
      const std::string state = xml.attribute("state");
      sheets_.push_back(
          {xml.attribute("name"), parts[xml.attribute("id")], state.empty() || state == "visible"});
    }
    if (sheets_.empty())
      fail("{}: found an Office file that is no workbook; save it as plain text", sink.name());
    if (strings_part.empty()) return;
    for (XmlReader xml = open(strings_part); xml.next_element();) {
      if (xml.name() != "si") continue;
      strings_ += content_of(xml);
      string_ends_.push_back(strings_.size());
    }
  }

  const std::vector<Sheet>& sheets() const { return sheets_; }

  /// Calls `visit` for each row that is not empty, until it returns false. A merged cell gives its
  /// value to each of its rows.
  void for_each_row(const Sheet& sheet, const std::function<bool(Row&)>& visit) const {
    const auto merged = merged_cells(sheet);
    std::map<std::size_t, std::pair<std::size_t, std::string>>
        carried;  // by column: the merge's last row and its value
    Row row;
    for (XmlReader xml = open(sheet.part); xml.next_element();) {
      if (xml.name() != "row") continue;
      row.line = number_in<std::size_t>(xml.attribute("r")).value_or(row.line + 1);
      row.cells.clear();
      std::size_t column = 0;
      std::size_t bytes = 0;
      xml.for_each_inside([&] {
        if (xml.name() != "c") return;
        column = std::max(column + 1, column_number(xml.attribute("r")));
        std::string value = value_of(xml, row.line);
        bytes += value.size();
        if (column > max_columns || bytes > max_document_bytes) damaged(row.line);
        if (value.empty()) return;
        row.cells.resize(column);
        row.cells.back() = std::move(value);
      });
      std::erase_if(carried, [&](const auto& cell) { return cell.second.first < row.line; });
      for (const auto& [at, cell] : carried) {
        row.cells.resize(std::max(row.cells.size(), at));
        bytes += (row.cells[at - 1] = cell.second).size();
      }
      for (auto [cell, end] = merged.equal_range(row.line); cell != end; ++cell) {
        const auto [at, last_row] = cell->second;
        if (!row.cell(at - 1).empty()) carried[at] = {last_row, row.cells[at - 1]};
      }
      expansion_.gave(bytes + row.cells.size(), sink_.name());
      if (!row.cells.empty() && !visit(row)) return;
    }
  }

 private:
  /// Visits the parts that a part refers to, or that the whole file does if `source` is empty.
  void for_each_relationship(
      const std::filesystem::path& source,
      const std::function<void(XmlReader&, const std::string&)>& visit) const {
    const std::string list =
        source.parent_path() / "_rels" / (source.filename().native() + ".rels");
    if (find_part(members_, list) == nullptr) return;
    for (XmlReader xml = open(list); xml.next_element();) {
      const auto target = "/" / source.parent_path() / xml.attribute("Target");
      if (xml.name() == "Relationship") visit(xml, target.lexically_normal().relative_path());
    }
  }

  /// Maps each merge's first row to its column and last row. Merges are listed after the cells and
  /// most sheets have none, so the raw bytes are searched before the XML is parsed a second time.
  std::multimap<std::size_t, std::pair<std::size_t, std::size_t>> merged_cells(
      const Sheet& sheet) const {
    constexpr std::string_view tag = "mergeCell";
    std::multimap<std::size_t, std::pair<std::size_t, std::size_t>> merged;
    XmlReader xml = open(sheet.part);
    for (Input bytes("", find_part(members_, sheet.part)->open());
         bytes.view().find(tag) == tag.npos;) {
      bytes.skip(bytes.view().size() - std::min(bytes.view().size(), tag.size()));
      if (!bytes.more()) return merged;
    }
    const auto row_of = [](std::string_view cell) {
      return number_in<std::size_t>(cell.substr(cell.find_last_not_of("0123456789") + 1))
          .value_or(0);
    };
    while (xml.next_element()) {
      if (xml.name() != tag) continue;
      const std::string range = xml.attribute("ref");
      const std::string_view first = split(range, ":")[0];
      merged.emplace(row_of(first), std::pair(column_number(first), row_of(range)));
    }
    return merged;
  }

  XmlReader open(std::string_view part) const {
    const File* found = find_part(members_, part);
    if (found == nullptr) {
      fail("{}: the workbook lacks its part '{}'; save it again, or as CSV", sink_.name(),
           excerpt(part));
    }
    return {sink_.name() + "/" + found->name, found->open()};
  }

  [[noreturn]] void damaged(std::size_t row) const {
    fail("{}:{}: the row is damaged or too large; save the workbook again, or as CSV", sink_.name(),
         row);
  }

  std::string value_of(XmlReader& cell, std::size_t row) const {
    const std::string type = cell.attribute("t");
    const bool numeric = type.empty() || type == "n";
    const std::size_t style = numeric ? number_in<std::size_t>(cell.attribute("s")).value_or(0) : 0;
    std::string content = content_of(cell);
    if (content.empty()) return content;
    if (type == "b") return content == "0" ? "false" : "true";
    if (type == "s") {
      const std::size_t i = number_in<std::size_t>(content).value_or(string_ends_.size());
      if (i >= string_ends_.size() - 1) damaged(row);
      return strings_.substr(string_ends_[i], string_ends_[i + 1] - string_ends_[i]);
    }
    const Shows shown = numeric && style < styles_.size() ? styles_[style] : Shows::number;
    if (const double days = shown == Shows::number ? -1 : number_in<double>(content).value_or(-1);
        days >= 0) {
      const auto date = iso_date(days + first_day_);
      if (days < (shown == Shows::time ? 61 : 1)) return clock_time(std::llround(days * 86400));
      if (date) return *date;
    }
    // 0.1 is stored as 0.10000000000000001, and by some programs 3 as 3.0.
    const bool fraction = numeric && content.find('.') != std::string::npos;
    const auto number = fraction ? number_in<double>(content) : std::nullopt;
    return number ? fmt::format("{}", *number) : content;
  }

  const std::vector<File>& members_;
  Expansion& expansion_;
  const Sink& sink_;
  std::vector<Sheet> sheets_;
  std::vector<Shows> styles_;
  double first_day_ = 0;  // some workbooks count from 1904
  std::string strings_;
  std::vector<std::size_t> string_ends_{0};
};

bool has_header(const Workbook& book, const Sheet& sheet, const Settings& settings) {
  bool found = false;
  std::size_t rows = 0;
  book.for_each_row(sheet, [&](const Row& row) {
    found = names_text(row.cells, settings);
    return !found && ++rows < max_title_rows;
  });
  return found;
}

const Sheet& choose_sheet(const Workbook& book, const Sink& sink) {
  const std::string& wanted = sink.settings.sheet;
  const std::vector<Sheet>& sheets = book.sheets();
  std::vector<std::string> names;
  std::vector<const Sheet*> visible;
  for (const Sheet& sheet : sheets) {
    if (!wanted.empty() && normal_name(sheet.name) == normal_name(wanted)) return sheet;
    names.push_back(shell_word(excerpt(sheet.name)));
    if (sheet.visible) visible.push_back(&sheet);
  }
  const std::size_t number = number_in<std::size_t>(wanted).value_or(0);
  if (number >= 1 && number <= sheets.size()) return sheets[number - 1];
  if (!wanted.empty() || visible.empty()) {
    fail("{}: found no such sheet; pass --sheet with one of {}", sink.name(), join(names, ", "));
  }
  if (visible.size() == 1) return *visible[0];
  const auto found = std::ranges::find_if(
      visible, [&](const Sheet* sheet) { return has_header(book, *sheet, sink.settings); });
  const Sheet& chosen = found == visible.end() ? *visible[0] : **found;
  sink.note(fmt::format("{}: reading only --sheet {}, of {}", sink.name(),
                        shell_word(excerpt(chosen.name)), join(names, ", ")));
  return chosen;
}

}  // namespace

bool is_office_file(const std::vector<File>& members) {
  const auto has = [&](std::string_view part) { return find_part(members, part) != nullptr; };
  return has("_rels/.rels") || has("xl/workbook.xml") || (has("mimetype") && has("content.xml"));
}

void read_workbook(const std::vector<File>& members, Expansion& expansion, const Sink& sink) {
  const Workbook book(members, expansion, sink);
  Table table(Table::Kind::sheet, sink);
  book.for_each_row(choose_sheet(book, sink), [&](Row& row) {
    table.add(row);
    return true;
  });
  table.finish();
}

}  // namespace fstore::reading
