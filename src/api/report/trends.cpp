// Each category's share of the labelled texts over time.

#include <algorithm>
#include <cmath>

#include "api/groups.h"
#include "api/report/sections.h"
#include "api/trend.h"
#include "base/strings.h"

namespace fstore::report {

namespace {

constexpr std::size_t most_lines = 6;
constexpr std::size_t enough_periods = 4;

/// Sets `asked.by` to the period that it uses.
Trend trend_with_enough_periods(const Subject& subject, TrendOptions& asked) {
  if (subject.options.by) return trend(subject.store, {}, asked);
  Trend found;
  for (const Period period : {Period::month, Period::week, Period::day}) {
    asked.by = period;
    found = trend(subject.store, {}, asked);
    if (found.points.size() >= enough_periods) break;
  }
  return found;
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

/// The model's figures on each period's test texts, by the period's name.
std::map<std::string, json> figures_by_period(const Subject& subject, const std::string& column,
                                              Period period) {
  if (!subject.model) return {};
  const std::optional<DateOrder> order = subject.options.order;
  const std::string expression = fmt::format(
      "fs_period(meta, {}, '{}'{})", quote_text(column), choice_name(period_names, period),
      order ? fmt::format(", '{}'", choice_name(date_order_names, *order)) : "");
  std::map<std::string, json> figures;
  for (const GroupFigures& group :
       figures_by_group(subject.store.db(), *subject.evaluation, expression))
    figures[group.value.value_or("")] = {{"texts", group.documents}, {"accuracy", group.accuracy}};
  return figures;
}

json trend_data(const Subject& subject, const Trend& found, Period period) {
  auto figures = figures_by_period(subject, found.column, period);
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
                    {"tested", figures[point.period]}});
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
  if (!is_asked_for &&
      (subject.documents->labels.categories.empty() || date_columns(subject.store.db()).empty()))
    return {};
  TrendOptions asked{options.column, options.by.value_or(Period::month), options.order,
                     subject.slice};
  Trend found;
  try {
    // The page itself says how many texts were left out.
    redirect_notes([](const std::string& /*message*/) {},
                   [&] { found = trend_with_enough_periods(subject, asked); });
  } catch (const SqlError&) {
    throw;
  } catch (const Error& error) {
    if (is_asked_for) throw;
    note("the trends are left out: {}", error.what());
  }
  return found.points.size() < (is_asked_for ? 1 : 2) ? json()
                                                      : trend_data(subject, found, asked.by);
}

}  // namespace fstore::report
