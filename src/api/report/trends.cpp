// Each category's share of the labelled texts over time.

#include <algorithm>
#include <cmath>

#include "api/report/sections.h"
#include "api/trend.h"
#include "base/strings.h"

namespace fstore::report {

namespace {

constexpr std::size_t most_lines = 6;
constexpr std::size_t enough_periods = 4;

/// The longest period of which there are enough.
Period period_to_suit(const Trend& daily) {
  for (const Period period : {Period::month, Period::week}) {
    if (by_period(daily, period).points.size() >= enough_periods) return period;
  }
  return Period::day;
}

/// The categories whose share varies most between the periods, each weighted by its size.
Indices most_changing(const Trend& found) {
  std::vector<double> variation(found.series.size());
  for (std::size_t c = 0; c < variation.size(); ++c) {
    double members = 0;
    double documents = 0;
    for (const Trend::Point& point : found.points) {
      members += point.counts[c];
      documents += point.documents;
    }
    for (const Trend::Point& point : found.points)
      variation[c] += point.documents *
                      std::pow(ratio(point.counts[c], point.documents) - members / documents, 2);
  }
  Indices order = all_rows(variation.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t c) { return variation[c]; });
  order.resize(std::min(order.size(), most_lines));
  std::ranges::sort(order);
  return order;
}

/// The model's figures on a period's test texts, or null if it has none.
json figures_in_period(const Subject& subject, const Trend::Point& point) {
  if (!subject.model) return {};
  const Evaluation& evaluation = *subject.evaluation;
  Indices rows;
  for (const std::int64_t id : point.ids) {
    const auto found = std::ranges::lower_bound(evaluation.ids, id);
    if (found != evaluation.ids.end() && *found == id)
      rows.push_back(found - evaluation.ids.begin());
  }
  if (rows.empty()) return {};
  std::ranges::sort(rows);
  return {{"texts", rows.size()}, {"accuracy", evaluation.metrics_of(rows).accuracy}};
}

json trend_data(const Subject& subject, const Trend& found, Period period) {
  const Indices shown = most_changing(found);
  json categories = json::array();
  for (const std::uint32_t c : shown) categories.push_back(subject.category(found.series[c]));
  json rows = json::array();
  json points = json::array();
  for (const Trend::Point& point : found.points) {
    json cells = json::array();
    for (const std::uint32_t c : shown) {
      const double share = ratio(point.counts[c], point.documents);
      cells.push_back({{"share", share}});
      points.push_back({point.period, share, found.series[c]});
    }
    rows.push_back({{"period", point.period},
                    {"texts", point.documents},
                    {"cells", cells},
                    {"tested", figures_in_period(subject, point)}});
  }
  std::reverse(rows.begin(), rows.end());
  const std::size_t thin = std::ranges::count_if(found.points, [](const Trend::Point& point) {
    return point.documents < static_cast<std::int64_t>(few_documents);
  });
  const std::string noun = choice_name(period_names, period);
  const char* heading = period == Period::month  ? "Month"
                        : period == Period::week ? "Week from"
                                                 : "Day";
  return {{"column", found.column},
          {"noun", noun},
          {"heading", heading},
          {"categories", categories},
          {"cut", cut_note(most_lines, found.series.size(), "categories")},
          {"undated",
           found.undated == 0 ? json() : json(counted(found.undated, "text has", "texts have"))},
          {"thin", thin == 0 ? json() : json(counted(thin, noun + " has", noun + "s have"))},
          {"few", few_documents},
          {"rows", rows},
          {"scored", subject.model != nullptr},
          {"terms", subject.model ? json{"test", "accuracy"} : json()},
          {"chart",
           {{"kind", "line"},
            {"x", heading},
            {"y", "Share of texts"},
            {"y_percent", true},
            {"y_from_zero", true},
            {"points", points}}}};
}

}  // namespace

json trends_section(const Subject& subject) {
  const ReportOptions& options = subject.options;
  const bool is_asked_for = options.by || options.column || options.order;
  if (!is_asked_for && subject.documents->labels.categories.empty()) return {};
  const auto columns =
      options.column ? std::vector{*options.column} : date_columns(subject.store.db());
  if (!is_asked_for && columns.empty()) return {};
  Trend daily;
  try {
    const std::string column = usual_date_column(columns);
    const TrendOptions asked{column, Period::day, options.order, subject.slice};
    // The page itself says how many texts were left out.
    redirect_notes([](const std::string& /*message*/) {},
                   [&] { daily = trend(subject.store, {}, asked); });
  } catch (const SqlError&) {
    throw;
  } catch (const Error& error) {
    if (is_asked_for) throw;
    note("the trends are left out: {}", error.what());
  }
  const Period period = options.by ? *options.by : period_to_suit(daily);
  const Trend found = by_period(daily, period);
  return found.points.size() < (is_asked_for ? 1 : 2) ? json() : trend_data(subject, found, period);
}

}  // namespace fstore::report
