#include "render/figure.h"

#include <cmath>
#include <map>

#include "base/strings.h"
#include "render/cells.h"

namespace fstore {

namespace {

std::size_t column_named(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, name);
  if (found == table.columns.end())
    fail("the figure needs a column '{}'; the columns are: {}", name, some_of(table.columns, 30));
  return found - table.columns.begin();
}

template <class T>
bool column_holds(const Table& table, std::size_t column) {
  return std::ranges::any_of(
      table.rows, [&](const Row& row) { return std::holds_alternative<T>(row[column]); });
}

std::vector<std::size_t> y_columns(const Table& table, const Figure& figure, std::size_t x) {
  if (std::ranges::count(table.columns, figure.y) != 0) return {column_named(table, figure.y)};
  std::vector<std::size_t> chosen;
  if (!figure.y.empty()) {
    for (const std::string_view name : split(figure.y, "+"))
      chosen.push_back(column_named(table, name));
    return chosen;
  }
  for (const auto holds : {column_holds<double>, column_holds<std::int64_t>}) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const std::string& name = table.columns[column];
      const bool is_taken = name == figure.series || name == figure.low || name == figure.high;
      if (column != x && !is_taken && holds(table, column)) chosen.push_back(column);
    }
    if (!chosen.empty()) break;
  }
  return chosen;
}

/// The position of a name in order of first appearance.
std::size_t position_of(std::map<std::string, std::size_t>& known, const std::string& name) {
  return known.try_emplace(name, known.size()).first->second;
}

double finite_or(const Value& value, double fallback) {
  const double number = cell_number(value).value_or(NAN);
  return std::isfinite(number) ? number : fallback;
}

}  // namespace

OptionList Figure::options() {
  return {text_option("kind", "line|bar", "", kind),
          text_option("x", "COLUMN", "", x),
          text_option("y", "COLUMN", "", y),
          text_option("series", "COLUMN", "", series),
          flag_option("log_x", "", log_x),
          text_option("low", "COLUMN", "", low),
          text_option("high", "COLUMN", "", high),
          text_option("title", "TEXT", "", title),
          text_option("x_title", "TEXT", "", x_title),
          text_option("y_title", "TEXT", "", y_title)};
}

void Figure::change(std::string_view settings) {
  const OptionList known = options();
  StringMap given;
  std::string* last = nullptr;
  for (const std::string_view piece : split(settings, ",")) {
    const std::size_t at = piece.find('=');
    const std::string key(trim(piece.substr(0, at)));
    if (at != npos && std::ranges::count(known, key, &Option::name) != 0) {
      *(last = &given[key]) = piece.substr(at + 1);
    } else if (last != nullptr && at == npos) {
      (*last += ',') += piece;  // the comma was part of a title
    } else {
      fail(
          "expected KEY=VALUE for x, y, series, kind, log_x, low, high, title, x_title or y_title, "
          "found '{}'",
          piece);
    }
  }
  if (given.contains("y") && given["y"] != y) low = high = "";
  parse_options(known, given);
}

Plot plot_of(const Table& table, const Figure& figure) {
  if (!figure.kind.empty() && figure.kind != "line" && figure.kind != "bar")
    fail("expected the figure's kind to be line or bar, found '{}'", figure.kind);
  if (table.rows.empty()) fail("there are no rows to draw");
  if (table.columns.empty()) fail("there are no columns to draw");
  const std::size_t x = figure.x.empty() ? 0 : column_named(table, figure.x);
  const std::vector<std::size_t> ys = y_columns(table, figure, x);
  const bool x_is_text =
      column_holds<std::string>(table, x) || column_holds<std::vector<std::string>>(table, x);
  Plot plot{figure.kind.empty() ? x_is_text : figure.kind == "bar", false, figure.title,
            figure.x_title.empty() ? table.columns[x] : figure.x_title,
            figure.y_title.empty() && ys.size() == 1 ? table.columns[ys[0]] : figure.y_title};
  const bool named = plot.bars || x_is_text;
  plot.log_x = figure.log_x && !named;

  std::map<std::string, std::size_t> names;
  std::map<std::string, std::size_t> series;
  for (const Row& row : table.rows) {
    const auto cell = [&](const std::string& column) {
      return column.empty() ? Value() : row[column_named(table, column)];
    };
    for (const std::size_t column : ys) {
      const double y = finite_or(row[column], NAN);
      double at = finite_or(row[x], NAN);
      if (std::isnan(y) || (!named && (std::isnan(at) || (plot.log_x && at <= 0)))) continue;
      if (named) {
        const std::string name = cell_text(row[x], ", ");
        at = position_of(names, name);
        if (names.size() > plot.names.size()) plot.names.push_back(name);
      }
      std::string label = cell_text(cell(figure.series), ", ");
      if (figure.series.empty() || ys.size() > 1)
        (label += label.empty() ? "" : ", ") += table.columns[column];
      const std::size_t own = position_of(series, label);
      if (own == plot.series.size()) plot.series.push_back({label});
      plot.series[own].points.push_back(
          {at, y, finite_or(cell(figure.low), y), finite_or(cell(figure.high), y)});
    }
  }
  if (plot.series.empty())
    fail("there are no numbers to draw; name their column as the figure's y");
  for (Plot::Series& own : plot.series) {
    std::ranges::stable_sort(own.points, {}, &Plot::Point::x);
    const auto twice = std::ranges::adjacent_find(own.points, {}, &Plot::Point::x);
    if (plot.bars && twice != own.points.end()) {
      fail("several rows have the {} '{}'; give the figure another x, or a series",
           table.columns[x], plot.names[static_cast<std::size_t>(twice->x)]);
    }
  }
  return plot;
}

}  // namespace fstore
