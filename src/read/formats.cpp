#include "read/formats.h"

#include "base/error.h"
#include "base/strings.h"
#include "read/dialect.h"
#include "read/json.h"
#include "read/labels.h"
#include "read/names.h"
#include "read/table.h"

namespace fstore::reading {

namespace {

constexpr std::string_view label_mark = "__label__";
constexpr std::string_view word_ends = " \t\v\f\r";

/// Where the next word that is a fastText label starts.
std::size_t find_label(std::string_view line) {
  std::size_t at = line.find(label_mark);
  while (at != line.npos && at > 0 && word_ends.find(line[at - 1]) == line.npos) {
    at = line.find(label_mark, at + 1);
  }
  return at;
}

/// Calls `parse` for each line. When predicting, the line is also kept as the original row.
template <class Parse>
void for_each_line(Input& text, const Sink& sink, Parse parse) {
  const auto columns = std::make_shared<const Cells>(Cells{"text"});
  const char line_end = line_end_of(text.sample());
  for (std::size_t number = text.line(); const auto line = text.next_line(line_end); ++number) {
    if (!sink.settings.predicting && trim(*line).empty()) continue;
    Record record = parse(*line, number);
    if (sink.settings.predicting) {
      record.columns = columns;
      record.cells = {std::string(*line)};
    }
    sink.emit(std::move(record), number);
  }
}

/// Consumes Excel's "sep=;" line, and returns its delimiter.
std::optional<char> take_declared_delimiter(Input& text) {
  const std::string_view first = text.view().substr(0, text.view().find_first_of("\r\n"));
  if (first.size() != 5 || !first.starts_with("sep=")) return std::nullopt;
  const char delimiter = first[4];
  text.consume(first.size());
  return delimiter;
}

}  // namespace

Format format_by_magic(Input& bytes) {
  const std::string_view start = bytes.peek_line(sqlite_magic.size());
  if (start.starts_with(sqlite_magic)) return Format::sqlite;
  if (start.starts_with("<!DOCTYPE lewis") || start.starts_with("<REUTERS "))
    return Format::reuters;
  return Format::automatic;
}

void refuse_binary(Input& bytes, Format format, const Settings& settings) {
  const std::string_view start = bytes.peek_line(8);
  const auto refuse = [&](std::string_view found, std::string_view remedy) {
    fail("{}: found {}; {}", bytes.name(), found, remedy);
  };
  if (start.starts_with("\xD0\xCF\x11\xE0")) {
    refuse("an old or encrypted Office file", "save it as .xlsx or CSV, with no password");
  }
  if (start.starts_with("PK\x03\x04")) refuse("a zip or Office file", "extract its text first");
  if (format == Format::automatic && FileName(bytes.name()).extension == "arff")
    refuse("a Weka ARFF file",
           "pass --format csv --quote \"'\" --backslash-escapes --no-header --skip-rows N, where "
           "@data is on "
           "line N");
  if (start.starts_with("%PDF-")) refuse("a PDF file", "extract its text first");
  if (format == Format::xlsx) refuse("no workbook", "drop --format xlsx");
  // UTF-16 without a BOM can pass as UTF-8, and would be read with a space after every letter.
  if (settings.encoding.empty() && start.size() >= 6) {
    const auto only_nul = [&](std::size_t at) {
      return start[at] == '\0' && start[at ^ 1] != '\0';
    };
    if (only_nul(1) && only_nul(3) && only_nul(5))
      refuse("UTF-16 with no BOM", "pass --encoding utf-16le");
    if (only_nul(0) && only_nul(2) && only_nul(4))
      refuse("UTF-16 with no BOM", "pass --encoding utf-16be");
  }
}

Format format_of_text(Input& text, const Settings& settings) {
  const Format shape = shape_of_text(text, settings);
  const bool has_columns =
      !settings.text.empty() || settings.delimiter || (settings.no_header && !settings.predicting);
  return shape == Format::lines && has_columns ? Format::tsv : shape;
}

Format shape_of_text(Input& text, const Settings& settings) {
  const Format named = format_by_extension(text.name());
  if (named == Format::csv || named == Format::tsv || named == Format::json) return named;

  if (trim(text.sample()) == "[" || trim(text.sample()) == "{") text.more();
  const std::string_view start = text.sample();
  if (starts_json_records(start)) return Format::json;
  const std::string_view first_line = trim(start).substr(0, trim(start).find('\n'));
  if (find_label(first_line) != first_line.npos) return Format::fasttext;

  const DialectFit fit = fit_dialect(text, settings, '\t');
  // A sentence such as "Hello, question" looks like a header too, but has no table under it.
  if (settings.predicting && settings.text.empty())
    return fit.is_clear_table ? Format::tsv : Format::lines;
  if (fit.has_header) return Format::tsv;
  const bool regular =
      fit.dialect.delimiter == '\t' ? fit.regularity > 0.9 : fit.regularity > 0.98 && fit.rows >= 5;
  return regular ? Format::tsv : Format::lines;
}

void read_delimited(Input& text, char usual, const Sink& sink) {
  const std::string start(text.sample());
  Settings settings = sink.settings;
  const auto declared = take_declared_delimiter(text);
  if (!settings.delimiter) settings.delimiter = declared;
  const Dialect dialect = fit_dialect(text, settings, usual).dialect;
  if (dialect.quote == '\'' && !settings.quote) {
    sink.note(fmt::format("{}: took ' as the quote; --quote sets another", sink.name()));
  }
  Table table(Table::Kind::delimited, sink);
  Row row;
  bool guarded = dialect.delimiter != '\t';  // until a cell shows that --csv did not write this
  try {
    for (std::size_t number = 1;; ++number) {
      row.line = dialect.line_end == '\n' ? text.line() : number;
      if (!next_row(text, dialect, row.cells)) break;
      for (std::string& cell : row.cells) {
        guarded = guarded && (!looks_like_formula(cell) || is_numeric(cell));
        if (guarded) drop_formula_guard(cell);
      }
      table.add(row);
    }
  } catch (const BrokenQuotes& fault) {
    const std::string options =
        quoting_that_reads(start, text.view(), text.ended(), dialect, settings);
    fail("{}{}", fault.what(), options.empty() ? "" : ", or try " + options);
  }
  table.finish();
}

void read_lines(Input& text, const std::string& label, const Sink& sink) {
  for_each_line(text, sink, [&](std::string_view line, std::size_t number) {
    Record record;
    record.text = line;
    record.has_label_column = !label.empty();
    add_label(record, label, sink, number);
    return record;
  });
}

void read_fasttext(Input& text, const Sink& sink) {
  for_each_line(text, sink, [&](std::string_view line, std::size_t number) {
    Record record;
    record.has_label_column = true;
    std::string words;
    for (std::size_t at = 0; (at = find_label(line)) != line.npos;) {
      words += line.substr(0, at);
      line.remove_prefix(at + label_mark.size());
      std::string_view label = line.substr(0, line.find_first_of(word_ends));
      label = label.substr(0, label.find("\u00A0"));
      add_label(record, label.substr(0, label.size() - label.ends_with(',')), sink, number);
      line = trim_spaces(line.substr(label.size()));
    }
    record.text = trim(words += line);
    return record;
  });
}

}  // namespace fstore::reading
