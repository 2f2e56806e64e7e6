#pragma once

#include "base/options.h"
#include "store/slice.h"
#include "store/store.h"
#include "text/dates.h"

namespace fstore {

struct ReportOptions {
  std::optional<std::string> model;  // if unset, the choice of featured.sql
  Slice slice;                       // each field that is set replaces the model's own
  std::optional<std::string> group;  // a column to give figures by, besides those of `eval --group`
  std::optional<std::string> title;  // if unset, the name of the store's file
  std::vector<std::string> sections;  // if empty, every section that has something to show
  StringMap axis_titles;              // new titles, by the titles that they replace

  // For the trends, as in TrendOptions.
  std::optional<Period> by;  // if unset, the longest that gives several periods
  std::optional<std::string> column;
  std::optional<DateOrder> order;

  OptionList options();
};

/// A self-contained web page. Fits nothing, and writes nothing to the store.
std::string render_report(Store& store, const ReportOptions& options = {});

}  // namespace fstore
