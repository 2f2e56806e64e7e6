// Prints results as aligned tables.

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "cli/printers.h"
#include "render/cells.h"

namespace fstore {

namespace {

class TablePrinter : public Printer {
 public:
  void begin(std::vector<std::string> columns) override {
    if (!widths_.empty()) {  // another table came before
      lines_.emplace_back();
      print_lines();
    }
    widths_.assign(columns.size(), 0);
    numeric_.assign(columns.size(), false);
    add(Row(columns.begin(), columns.end()));
  }

  void add(Row row) override {
    std::vector<std::string>& line = lines_.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      line.push_back(printable(cell_text(row[i], ", ", 4)));
      widths_[i] = std::max(widths_[i], std::min(display_width(line[i]), widest_aligned));
      if (std::holds_alternative<double>(row[i]) || std::holds_alternative<std::int64_t>(row[i]))
        numeric_[i] = true;
    }
    if (lines_.size() == lines_held) print_lines();
  }

  void flush() override {
    if (!lines_.empty()) print_lines();
  }

  void finish() override {
    std::size_t width = 0;
    for (const std::size_t column : widths_) width += column + 2;
    if (!printed_ && lines_.size() == 2 && widths_.size() > 1 && width > 120) turn_on_its_side();
    print_lines();
  }

 private:
  static constexpr std::size_t lines_held = 2000;  // buffered to measure the column widths
  static constexpr std::size_t widest_aligned = 80;

  /// Transposes a single wide row, which reads better with one line for each column.
  void turn_on_its_side() {
    const auto lines = std::exchange(lines_, {});
    widths_.assign(2, 0);
    numeric_.assign(2, false);
    for (std::size_t i = 0; i < lines[0].size(); ++i) {
      lines_.push_back({lines[0][i], lines[1][i]});
      widths_[0] = std::max(widths_[0], display_width(lines[0][i]));
    }
  }

  void print_lines() {
    for (const std::vector<std::string>& line : lines_) {
      for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string padding(widths_[i] - std::min(widths_[i], display_width(line[i])), ' ');
        out_ += numeric_[i] ? padding + line[i] : line[i] + padding;
        out_ += "  ";
      }
      while (out_.ends_with(' ')) out_.pop_back();
      out_ += '\n';
    }
    lines_.clear();
    printed_ = true;
    Printer::flush();
  }

  std::vector<std::vector<std::string>> lines_;
  std::vector<std::size_t> widths_;
  std::vector<bool> numeric_;
  bool printed_ = false;
};

}  // namespace

std::unique_ptr<Printer> make_table_printer() { return std::make_unique<TablePrinter>(); }

}  // namespace fstore
