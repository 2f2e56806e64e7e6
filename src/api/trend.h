#pragma once

#include "store/slice.h"
#include "store/store.h"
#include "text/dates.h"

namespace fstore {

struct TrendOptions {
  std::optional<std::string> column;  // by default `date`, or else the files' only column of dates
  Period by = Period::month;
  std::optional<DateOrder> order;  // by default the column's own; see store/dates.h
  Slice slice;

  OptionList options();
};

/// Counts of documents over time, from every split.
struct Trend {
  struct Point {
    std::chrono::sys_days start;
    std::string period;                // as `period_name` gives it
    std::int64_t documents = 0;        // for categories, only the labelled ones
    std::vector<std::int64_t> ids;     // of those documents
    std::vector<std::int64_t> counts;  // one for each of `series`
  };

  std::string column;
  std::vector<std::string> series;  // the terms as given, or else the categories
  std::vector<Point> points;        // in order of time; a period with no document has none
  std::size_t undated = 0;          // documents left out because they have no readable date
};

/// How many documents of each period hold each term, which may be words or stems. With no term, how
/// many are in each category. Throws if no document has a date, or if the order of day and month is
/// in doubt, since the dates that can be read either way are not a random sample.
Trend trend(Store& store, const std::vector<std::string>& terms, const TrendOptions& options = {});

/// Adds up the points of a trend by day into longer periods.
Trend by_period(const Trend& daily, Period period);

/// The one of `date_columns` that a trend uses by default. Throws if there is no clear choice.
std::string usual_date_column(const std::vector<std::string>& columns);

/// The files' columns in which most values are dates.
std::vector<std::string> date_columns(Connection& db);

}  // namespace fstore
