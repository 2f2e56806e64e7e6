#include "read/options.h"

#include "base/strings.h"
#include "read/decode.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr Choice<InputFormat> formats[] = {
    {"auto", InputFormat::automatic},
    {"csv", InputFormat::csv},
    {"tsv", InputFormat::tsv},
    {"json", InputFormat::json},
    {"jsonl", InputFormat::jsonl},
    {"xlsx", InputFormat::xlsx},
    {"sqlite", InputFormat::sqlite},
    {"fasttext", InputFormat::fasttext},
    {"reuters", InputFormat::reuters},
    {"lines", InputFormat::lines},
    {"class-files", InputFormat::class_files},
    {"folders", InputFormat::folders},
};

Option character_option(std::string_view name, std::string_view help, std::optional<char>& field) {
  const auto parse = [](const std::string& value) {
    if (value == "tab" || value == "\\t") return '\t';
    if (value == "none" || value.empty()) return '\0';
    if (value.size() != 1 || value == "\n" || value == "\r" || !is_utf8(value))
      fail("expected one ASCII character, tab or none, found '{}'", value);
    return value[0];
  };
  return make_option(name, "CHAR", help, field, parse, [](char character) {
    return character == '\t' ? "tab" : character == '\0' ? "none" : std::string(1, character);
  });
}

Option utf8_option(std::string_view name, std::string_view value, std::string_view help,
                   std::string& field) {
  Option option = text_option(name, value, help, field);
  option.parse = [&field](const std::string& text) {
    if (!is_utf8(text)) fail("expected UTF-8, found '{}'", reading::utf8_name(text));
    field = text;
  };
  return option;
}

std::pair<std::size_t, std::size_t> parse_rows(const std::string& value) {
  const std::vector<std::string_view> ends = split(value, "-");
  const std::size_t first = ends.size() == 1 ? 1 : number_in<std::size_t>(ends[0]).value_or(0);
  const auto last = number_in<std::size_t>(ends.back());
  if (ends.size() > 2 || first == 0 || !last || *last + 1 < first)
    fail("expected a count such as 3 or a range such as 2-3, found '{}'", value);
  return {first, *last};
}

}  // namespace

OptionList ReadOptions::options() {
  return {
      utf8_option("text", "COLUMN", "The text's column, by name or number; A,B joins several",
                  text),
      utf8_option("title", "COLUMN", "The title's column, or none", title),
      utf8_option("label", "COLUMN", "The labels' column, or none; A,B takes several", label),
      utf8_option("id", "COLUMN", "The column that identifies a document, or none", id),
      utf8_option("split-column", "COLUMN", "The column that names the split, or none",
                  split_column),
      utf8_option("split", "NAME", "The documents' split, such as train or test", split),
      utf8_option("label-separator", "TEXT", "What stands between the labels of one cell, or none",
                  label_separator),
      utf8_option("missing-labels", "A,B", "The label cells that mean no label, or none",
                  missing_labels),
      choice_option("format", "The input's format", format, formats),
      text_option("encoding", "NAME", "The encoding of text that is not UTF-8, as latin1",
                  encoding),
      flag_option("replace-invalid", "Read each invalid byte as U+FFFD", replace_invalid),
      make_option("skip-rows", "N|A-B", "Leave out a table's first N rows, or its rows A to B",
                  skip_rows, parse_rows,
                  [](auto rows) { return fmt::format("{}-{}", rows.first, rows.second); }),
      flag_option("no-header", "The first row is a document, not the columns' names", no_header),
      character_option("delimiter", "What stands between fields: a character, or tab", delimiter),
      character_option("quote", "What encloses a field: a character, or none", quote),
      flag_option("backslash-escapes", "In a field, a backslash escapes the next character",
                  backslash_escapes),
      utf8_option("sheet", "NAME", "The workbook's sheet to read, by name or number", sheet),
      text_option("table", "NAME", "The SQLite file's table or view to read", table),
      text_option("query", "SQL", "A SELECT on the SQLite file that gives the rows to read", query),
  };
}

}  // namespace fstore
