#include "cli/printers.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/json.h"
#include "base/json_value.h"
#include "base/strings.h"
#include "cli/progress_line.h"
#include "read/csv.h"

namespace fstore {

namespace {

std::string real_text(double value, int digits) {
  if (digits == 0) {
    const std::string exact = fmt::format("{}", value);
    return exact.find_first_of(".en") == exact.npos ? exact + ".0" : exact;
  }
  const bool is_tiny = value != 0 && std::abs(value) < 1e-3;
  return is_tiny ? fmt::format("{:.2e}", value) : fmt::format("{:.{}f}", value, digits);
}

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
  return std::make_unique<JsonPrinter>(format == Format::json);
}

std::string cell_text(const Value& value, std::string_view separator, int digits) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return real_text(*real, digits);
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value))
    return join(*texts, separator);
  std::vector<std::string> items;
  if (const auto* reals = std::get_if<std::vector<double>>(&value)) {
    for (const double real : *reals) items.push_back(real_text(real, digits));
  }
  return join(items, separator);
}

}  // namespace fstore
