#include "api/trend.h"

#include <algorithm>
#include <map>

#include "store/dates.h"
#include "store/file_columns.h"
#include "store/slices.h"
#include "text/unicode.h"

namespace fstore {

namespace {

using Days = std::vector<std::optional<std::chrono::sys_days>>;

Days days_of(Connection& db, const Dataset& documents, const std::string& column,
             std::optional<DateOrder> order) {
  DateReader reader(db, column, order);
  Statement cell = db.query(fmt::format("SELECT {} FROM documents WHERE id = ?",
                                        file_column_sql("documents.meta", column)));
  Days days;
  days.reserve(documents.rows());
  std::size_t undated = 0;
  std::string unread;
  for (const std::int64_t id : documents.ids) {
    cell.with(id).next();
    if (days.emplace_back(reader.read(cell.text(0)))) continue;
    if (reader.is_in_doubt(cell.text(0))) {
      fail(
          "the column '{}' does not show whether '{}' has its day or its month first; pass "
          "--order day-first or --order month-first",
          column, cell.text(0));
    }
    ++undated;
    if (unread.empty()) unread = cell.text(0);
  }
  const std::string example = unread.empty() ? "" : fmt::format(", such as '{:.40}'", unread);
  if (undated == days.size())
    fail("expected dates like 2025-01-31 in the column '{}', found none{}", column,
         unread.empty() ? "" : fmt::format(" but '{:.40}' and the like", unread));
  if (undated != 0)
    note("left out {} with no date in '{}'{}", counted(undated, "document"), column, example);
  return days;
}

/// For each term, the rows of the documents that hold it.
std::vector<Indices> rows_with_terms(Connection& db, const Dataset& documents,
                                     const std::vector<std::string>& terms) {
  std::vector<Indices> members;
  for (const std::string& term : terms) {
    Indices& rows = members.emplace_back();
    for (const std::int64_t id :
         ids_from(db.query("SELECT DISTINCT document_id FROM fs_occurrences(fs_term(?))", term))) {
      const auto found = std::ranges::lower_bound(documents.ids, id);
      if (found != documents.ids.end() && *found == id)
        rows.push_back(found - documents.ids.begin());
    }
    if (rows.empty()) note("none of these documents holds '{}'", term);
  }
  return members;
}

}  // namespace

OptionList TrendOptions::options() {
  return OptionList{
             choice_option("by", "The length of a period", by, period_names),
             text_option("column", "NAME",
                         "The column of dates; by default date, or else the only such column",
                         column),
             choice_option("order", "How to read 3/4/2025, if the column does not show it", order,
                           date_order_names)} +
         slice.options();
}

std::string usual_date_column(const std::vector<std::string>& columns) {
  for (const std::string& column : columns) {
    if (columns.size() == 1 || fold_case(column) == "date") return column;
  }
  if (columns.empty()) fail("no column holds dates such as 2025-01-31; name one with --column");
  fail("several columns hold dates: {}; choose one with --column", some_of(columns));
}

std::vector<std::string> date_columns(Connection& db) {
  std::vector<std::string> columns;
  for (const std::string& name : file_columns(db)) {
    const std::vector<std::string> sample = db.texts(
        fmt::format("SELECT {} AS cell_value FROM documents WHERE cell_value NOT NULL LIMIT 200",
                    file_column_sql("documents.meta", name)));
    // A column of plain numbers may as well hold ids, unless its name says otherwise.
    const std::string folded = fold_case(name);
    const bool is_named_so = folded.find("date") != npos || folded.find("time") != npos ||
                             folded.find("created") != npos;
    const std::size_t dates = std::ranges::count_if(sample, [&](const std::string& cell) {
      return is_date(cell) && (is_named_so || !number_in<double>(cell));
    });
    if (2 * dates > sample.size()) columns.push_back(name);
  }
  return columns;
}

Trend trend(Store& store, const std::vector<std::string>& terms, const TrendOptions& options) {
  Connection& db = store.db();
  const std::string column =
      options.column ? file_column_named(db, *options.column) : usual_date_column(date_columns(db));
  Trend result{column, terms};
  const InSlice scope(store, options.slice);
  scope.note_missing_values();
  const std::shared_ptr<Dataset> documents = terms.empty() || options.slice.target
                                                 ? labelled_documents(store.session())
                                                 : store.session().all_documents();
  if (terms.empty()) result.series = documents->labels.categories;
  if (result.series.empty()) fail("no document has a label; name a term, or pass --target COLUMN");
  const Days days = days_of(db, *documents, column, options.order);
  const std::vector<Indices> members =
      terms.empty() ? documents->labels.members() : rows_with_terms(db, *documents, terms);

  std::map<std::chrono::sys_days, Trend::Point> points;
  for (std::size_t row = 0; row < days.size(); ++row) {
    const auto& day = days[row];
    if (!day) {
      ++result.undated;
      continue;
    }
    Trend::Point& point = points[*day];
    point.start = *day;
    point.counts.resize(members.size());
    point.ids.push_back(documents->ids[row]);
    ++point.documents;
  }
  for (std::size_t series = 0; series < members.size(); ++series) {
    for (const std::uint32_t row : members[series]) {
      if (const auto& day = days[row]) ++points[*day].counts[series];
    }
  }
  for (auto& of_day : points) result.points.push_back(std::move(of_day.second));
  return by_period(result, options.by);
}

Trend by_period(const Trend& daily, Period period) {
  Trend result{daily.column, daily.series, {}, daily.undated};
  for (const Trend::Point& day : daily.points) {
    const std::chrono::sys_days start = start_of(period, day.start);
    if (result.points.empty() || result.points.back().start != start)
      result.points.push_back(
          {start, period_name(period, start), 0, {}, std::vector<std::int64_t>(day.counts.size())});
    Trend::Point& point = result.points.back();
    point.documents += day.documents;
    point.ids.insert(point.ids.end(), day.ids.begin(), day.ids.end());
    std::ranges::transform(point.counts, day.counts, point.counts.begin(), std::plus());
  }
  return result;
}

}  // namespace fstore
