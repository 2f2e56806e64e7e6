#pragma once

#include "base/options.h"
#include "base/table.h"

namespace fstore {

/// How to plot a table. The fields up to `series`, and `low` and `high`, name its columns.
struct Figure {
  std::string kind;    // "line" or "bar"; by default a line if x is a number
  std::string x;       // by default the first column
  std::string y;       // one column, or several with + between; by default those of real numbers
  std::string series;  // a line or a colour for each of its values
  bool log_x = false;
  std::string low;  // the ends of each point's error bar
  std::string high;
  std::string title;
  std::string x_title;  // by default the column's name
  std::string y_title;

  OptionList options();

  /// Changes the fields that `settings` names, as in "x=size,y=micro_f1". If it names another `y`,
  /// the error bars of the old one are dropped.
  void change(std::string_view settings);
};

/// A figure's data, with the columns looked up and the defaults filled in.
struct Plot {
  struct Point {
    double x;  // a position among `names`, if there are any
    double y;
    double low;  // both equal `y` if there is no error bar
    double high;
  };
  struct Series {
    std::string name;
    std::vector<Point> points;  // in order of x
  };

  bool bars = false;
  bool log_x = false;
  std::string title;
  std::string x_title;
  std::string y_title;
  std::vector<std::string> names;  // the values of x, unless it is a scale of numbers
  std::vector<Series> series;
};

/// Leaves out rows that lack a finite value. Throws if a column is unknown, if nothing is left, or
/// if two bars would stand in one place.
Plot plot_of(const Table& table, const Figure& figure);

}  // namespace fstore
