#include "api/trend.h"

#include <algorithm>
#include <map>

#include "store/file_columns.h"
#include "store/slices.h"
#include "text/unicode.h"

namespace fstore {

namespace {

bool is_date_in_some_order(std::string_view cell) {
  return parse_date(cell, DateOrder::day_first) || parse_date(cell, DateOrder::month_first);
}

std::string date_column_for(Connection& db, const TrendOptions& options) {
  if (options.column) return file_column_named(db, *options.column);
  const std::vector<std::string> columns = date_columns(db);
  for (const std::string& column : columns) {
    if (columns.size() == 1 || fold_case(column) == "date") return column;
  }
  if (columns.empty()) fail("no column holds dates such as 2025-01-31; name one with --column");
  fail("several columns hold dates: {}; choose one with --column", some_of(columns));
}

/// The name of each document's period, which is empty if it has no date.
std::vector<std::string> periods_of(Connection& db, const Dataset& documents,
                                    const std::string& column, const TrendOptions& options) {
  const DateOrder order = options.order ? *options.order : order_of_dates(db, column);
  Statement cell = db.query(fmt::format("SELECT {} FROM documents WHERE id = ?",
                                        file_column_sql("documents.meta", column)));
  std::vector<std::string> periods;
  periods.reserve(documents.rows());
  std::string unread;
  for (const std::int64_t id : documents.ids) {
    cell.with(id).next();
    const auto day = parse_date(cell.text(0), order);
    periods.push_back(day ? period_name(options.by, *day) : "");
    if (day) continue;
    if (order == DateOrder::unknown && is_date_in_some_order(cell.text(0))) {
      fail(
          "the column '{}' does not show whether '{}' has its day or its month first; pass "
          "--order day-first or --order month-first",
          column, cell.text(0));
    }
    if (unread.empty()) unread = cell.text(0);
  }
  const std::size_t undated = std::ranges::count(periods, "");
  const std::string example = unread.empty() ? "" : fmt::format(", such as '{:.40}'", unread);
  if (undated == periods.size())
    fail("expected dates like 2025-01-31 in the column '{}', found none{}", column,
         unread.empty() ? "" : fmt::format(" but '{:.40}' and the like", unread));
  if (undated != 0)
    note("left out {} with no date in '{}'{}", counted(undated, "document"), column, example);
  return periods;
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
      return is_date_in_some_order(cell) && (is_named_so || !number_in<double>(cell));
    });
    if (2 * dates > sample.size()) columns.push_back(name);
  }
  return columns;
}

Trend trend(Store& store, const std::vector<std::string>& terms, const TrendOptions& options) {
  Connection& db = store.db();
  Trend result{date_column_for(db, options), terms};
  const InSlice scope(store, options.slice);
  scope.note_missing_values();
  const std::shared_ptr<Dataset> documents = terms.empty() || options.slice.target
                                                 ? labelled_documents(store.session())
                                                 : store.session().all_documents();
  if (terms.empty()) result.series = documents->labels.categories;
  if (result.series.empty()) fail("no document has a label; name a term, or pass --target COLUMN");
  const std::vector<std::string> periods = periods_of(db, *documents, result.column, options);
  const std::vector<Indices> members =
      terms.empty() ? documents->labels.members() : rows_with_terms(db, *documents, terms);

  std::map<std::string_view, Trend::Point> points;
  for (const std::string& period : periods) {
    Trend::Point& point = points[period];
    if (point.documents++ == 0) point = {period, 1, std::vector<std::int64_t>(members.size())};
  }
  for (std::size_t series = 0; series < members.size(); ++series) {
    for (const std::uint32_t row : members[series]) ++points[periods[row]].counts[series];
  }
  for (auto& [period, point] : points) {
    if (period.empty()) {
      result.undated = point.documents;
    } else {
      result.points.push_back(std::move(point));
    }
  }
  return result;
}

}  // namespace fstore
