#include "store/dates.h"

#include "store/file_columns.h"

namespace fstore {

namespace {

DateOrder order_of_dates(Database db, std::string_view column) {
  bool some_day_first = false;
  bool some_month_first = false;
  Query dates =
      db.query(fmt::format("SELECT {} FROM documents", file_column_sql("documents.meta", column)));
  while (dates.next()) {
    const bool day_first = parse_date(dates.text(0), DateOrder::day_first).has_value();
    const bool month_first = parse_date(dates.text(0), DateOrder::month_first).has_value();
    if (day_first != month_first) (day_first ? some_day_first : some_month_first) = true;
  }
  if (some_day_first == some_month_first) return DateOrder::unknown;
  return some_day_first ? DateOrder::day_first : DateOrder::month_first;
}

}  // namespace

std::optional<std::chrono::sys_days> DateReader::read(std::string_view cell) {
  if (!order_) {
    const auto day = parse_date(cell, DateOrder::unknown);
    if (day || !is_date(cell)) return day;
    order_ = order_of_dates(db_, column_);
  }
  return parse_date(cell, *order_);
}

}  // namespace fstore
