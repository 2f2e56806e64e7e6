#include "cli/printers.h"

#include <fmt/format.h>

#include <utility>

#include "base/json.h"
#include "base/json_value.h"
#include "base/strings.h"
#include "cli/progress_line.h"
#include "read/csv.h"
#include "render/cells.h"
#include "render/markup.h"

namespace fstore {

namespace {

class JsonPrinter : public Printer {
 public:
  explicit JsonPrinter(bool as_array) : as_array_(as_array) {}

  void begin(std::vector<std::string> columns) override {
    keys_.clear();
    for (const std::string& column : columns) keys_.push_back(json_quote(column) + ":");
  }

  void add(Row row) override {
    if (as_array_) out_ += !any_ ? "[" : line_open_ ? ",\n " : ",";
    any_ = true;
    line_open_ = as_array_;
    for (std::size_t i = 0; i < row.size(); ++i) {
      ((out_ += i == 0 ? '{' : ',') += keys_[i]) += dump(json_of(row[i]));
    }
    out_ += as_array_ ? "}" : "}\n";
    flush_if_full();
  }

  /// Ends the line for line-buffered readers. The separating comma then starts the next line.
  void flush() override {
    if (std::exchange(line_open_, false)) out_ += '\n';
    Printer::flush();
  }

  void finish() override {
    if (as_array_) out_ += any_ ? "]\n" : "[]\n";
    Printer::flush();
  }

 private:
  bool as_array_;
  bool any_ = false;
  bool line_open_ = false;
  std::vector<std::string> keys_;
};

class CsvPrinter : public Printer {
 public:
  void begin(std::vector<std::string> columns) override {
    add(Row(columns.begin(), columns.end()));
  }

  void add(Row row) override {
    for (const Value& value : row) {
      std::string text = cell_text(value, "|");
      const bool is_text = std::holds_alternative<std::string>(value) ||
                           std::holds_alternative<std::vector<std::string>>(value);
      if (is_text) text = reading::guard_formula(std::move(text));
      // Semicolons and tabs separate cells in some spreadsheets, and could start a formula there.
      const bool plain =
          text.find_first_of(",;\"\t\r\n") == text.npos && (!text.empty() || row.size() > 1);
      out_ += plain ? text : fmt::format("\"{}\"", replace_all(text, "\"", "\"\""));
      out_ += &value == &row.back() ? '\n' : ',';
    }
    flush_if_full();
  }

  bool is_sheet() const override { return true; }
};

/// Holds each table until it is whole, because its heading says how the columns are aligned.
class MarkupPrinter : public Printer {
 public:
  using Write = std::string (*)(const Table&, int digits);

  explicit MarkupPrinter(Write write) : write_(write) {}

  void begin(std::vector<std::string> columns) override {
    if (!table_.columns.empty()) (out_ += write_(table_, usual_digits)) += '\n';
    table_ = {};
    table_.begin(std::move(columns));
  }

  void add(Row row) override { table_.add(std::move(row)); }

  void finish() override {
    if (!table_.columns.empty()) out_ += write_(table_, usual_digits);
    flush();
  }

 private:
  Write write_;
  Table table_;
};

}  // namespace

void Printer::flush_if_full() {
  if (out_.size() >= 1 << 16) Printer::flush();
}

void Printer::flush() {
  wipe_progress();
  file_.write(out_);
  file_.flush();
  out_.clear();
}

std::unique_ptr<Printer> make_printer(Format format) {
  if (format == Format::table) return make_table_printer();
  if (format == Format::csv) return std::make_unique<CsvPrinter>();
  if (format == Format::markdown) return std::make_unique<MarkupPrinter>(to_markdown);
  if (format == Format::latex) return std::make_unique<MarkupPrinter>(to_latex);
  return std::make_unique<JsonPrinter>(format == Format::json);
}

}  // namespace fstore
