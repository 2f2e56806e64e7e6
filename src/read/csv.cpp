#include "read/csv.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/strings.h"
#include "read/limits.h"

namespace fstore::reading {

namespace {

/// The first `wanted` from `at` that no backslash escapes.
std::size_t find(std::string_view text, char wanted, std::size_t at, const Dialect& dialect) {
  if (!dialect.backslashes) return text.find(wanted, at);
  while (at < text.size() && text[at] != wanted) at += text[at] == '\\' ? 2 : 1;
  return at < text.size() ? at : npos;
}

/// The first quote from `at` that is not doubled.
std::size_t closing_quote(std::string_view text, std::size_t at, const Dialect& dialect) {
  while ((at = find(text, dialect.quote, at, dialect)) != npos && at + 1 < text.size() &&
         text[at + 1] == dialect.quote) {
    at += 2;
  }
  return at;
}

/// `quote` is '\0' for a field outside quotes. \N is how MySQL writes NULL.
std::string unescape(std::string_view text, char quote, const Dialect& dialect) {
  std::string field;
  if (dialect.backslashes && text == "\\N") return field;
  field.reserve(text.size());
  const std::string marks{quote, '\\'};
  for (std::size_t at = 0; (at = dialect.backslashes ? text.find_first_of(marks)
                                 : quote == '\0'     ? npos
                                                     : text.find(quote)) != npos &&
                           at + 1 < text.size();
       text.remove_prefix(at + 2)) {
    const char next = text[at + 1];
    field.append(text.substr(0, at));
    field += text[at] == quote ? quote
             : next == 'n'     ? '\n'
             : next == 'r'     ? '\r'
             : next == 't'     ? '\t'
                               : next;
  }
  field.append(text);
  return field;
}

std::size_t skip_spaces(std::string_view text, std::size_t at, const Dialect& dialect) {
  while (at < text.size() && text[at] == ' ' && dialect.delimiter != ' ') ++at;
  return at;
}

RowScan scan_strictly(std::string_view text, bool last, const Dialect& dialect, Cells& cells) {
  cells.clear();
  std::size_t line_end = 0;
  for (std::size_t at = 0;; ++at) {
    if (cells.size() == max_columns) return {RowStatus::too_wide, at};
    const std::size_t open = skip_spaces(text, at, dialect);
    bool quoted = dialect.quote != '\0' && open < text.size() && text[open] == dialect.quote;
    if (quoted) {
      const std::size_t close = closing_quote(text, open + 1, dialect);
      std::size_t end = close == npos ? text.size() : skip_spaces(text, close + 1, dialect);
      while (end < text.size() && text[end] == '\r' && dialect.line_end == '\n') ++end;
      if (end == text.size() && !last) return {RowStatus::cut_short, 0};
      quoted = close != npos && (end == text.size() || text[end] == dialect.delimiter ||
                                 text[end] == dialect.line_end);
      if (quoted) {
        cells.push_back(unescape(text.substr(open + 1, close - open - 1), dialect.quote, dialect));
        at = end;
      } else if (open == at) {
        return {close == npos ? RowStatus::unclosed_quote : RowStatus::text_after_quote,
                close == npos ? open : close};
      }
    }
    if (!quoted) {
      if (line_end <= at)
        line_end = std::min(find(text, dialect.line_end, at, dialect), text.size());
      if (line_end == text.size() && !last) return {RowStatus::cut_short, 0};
      const std::size_t end =
          std::min(find(text.substr(0, line_end), dialect.delimiter, at, dialect), line_end);
      std::string_view field = text.substr(at, end - at);
      while (end == line_end && field.ends_with('\r')) field.remove_suffix(1);
      cells.push_back(unescape(field, '\0', dialect));
      at = end;
    }
    if (at == text.size()) return {RowStatus::complete, at};
    if (text[at] == dialect.line_end) return {RowStatus::complete, at + 1};
  }
}

/// Detects two stray quotes that have paired up: `row` then spans three or more lines, each with
/// the fields of a whole row.
bool swallows_rows(std::string_view row, const Dialect& dialect) {
  std::size_t lines = 0;
  std::ptrdiff_t first = 0;
  for (; !row.empty(); ++lines) {
    const std::string_view line = row.substr(0, row.find(dialect.line_end));
    if (lines == 0 && line.size() + 1 >= row.size()) return false;
    const std::ptrdiff_t delimiters = std::ranges::count(line, dialect.delimiter);
    if (lines == 0) first = delimiters;
    if (delimiters == 0 || delimiters != first) return false;
    row.remove_prefix(std::min(line.size() + 1, row.size()));
  }
  return lines > 2;
}

/// If the cell looks like a formula after its leading apostrophes, returns their number and whether
/// a later apostrophe could close a quotation.
std::optional<std::pair<std::size_t, bool>> guards_of(std::string_view cell) {
  const std::size_t count = std::min(cell.find_first_not_of('\''), cell.size());
  if (!looks_like_formula(cell.substr(count))) return std::nullopt;
  std::size_t at = count;
  while ((at = cell.find('\'', at + 1)) < cell.size() - 1 &&
         std::isalnum(static_cast<unsigned char>(cell[at + 1])) != 0) {
  }
  return std::pair(count, at != npos);
}

}  // namespace

RowScan scan_row(std::string_view text, bool last, const Dialect& dialect, Cells& cells) {
  const RowScan scan = scan_strictly(text, last, dialect, cells);
  if (!dialect.lenient || scan.status == RowStatus::cut_short) return scan;
  if (scan.status == RowStatus::complete && !swallows_rows(text.substr(0, scan.size), dialect)) {
    return scan;
  }
  return scan_strictly(
      text, last, {dialect.delimiter, '\0', dialect.line_end, false, dialect.backslashes}, cells);
}

bool next_row(Input& text, const Dialect& dialect, Cells& cells) {
  while (!text.peek(1).empty()) {
    const RowScan scan = scan_row(text.view(), text.ended(), dialect, cells);
    if (scan.status == RowStatus::complete) {
      text.consume(scan.size);
      return true;
    }
    if (scan.status == RowStatus::cut_short) {
      text.more();
      continue;
    }
    const std::size_t line = text.line() + count_lines(text.view().substr(0, scan.size));
    if (scan.status == RowStatus::too_wide)
      fail("{}:{}: a row may have {} fields and this has more; check --delimiter", text.name(),
           text.line(), max_columns);
    if (scan.status == RowStatus::unclosed_quote)
      throw BrokenQuotes(fmt::format("{}:{}: the quote that opens here never closes; close it",
                                     text.name(), line));
    throw BrokenQuotes(
        fmt::format("{0}:{1}: expected the field to end at its closing quote on line {2}, found "
                    "more text; write a quote inside quotes as {3}{3}",
                    text.name(), text.line(), line, dialect.quote));
  }
  return false;
}

std::string guard_formula(std::string cell) {
  const auto guards = guards_of(cell);
  // If a later apostrophe could close a quotation, a single guard would be read back as opening it,
  // so two are added.
  if (guards)
    cell.insert(0, !guards->second || guards->first > 1 ? 1 : 2 - 2 * guards->first, '\'');
  return cell;
}

void drop_formula_guard(std::string& cell) {
  const auto guards = cell.starts_with('\'') ? guards_of(cell) : std::nullopt;
  if (guards) cell.erase(0, !guards->second || guards->first > 2 ? 1 : 2 * guards->first - 2);
}

bool looks_like_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text = trim(text);
  if (text.empty() || std::string_view("=+-@").find(text[0]) == text.npos) return false;
  return text[0] == '=' || text[0] == '@' || text.find_first_not_of("0123456789.,", 1) != text.npos;
}

}  // namespace fstore::reading
