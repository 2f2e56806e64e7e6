#include "sql/functions.h"
#include "store/dates.h"
#include "store/file_columns.h"

namespace fstore {

namespace {

/// A file's column of dates, with a statement that reads it from one document's `meta`.
struct DateColumn {
  Query cell;
  std::optional<DateOrder> order;  // found when it is first needed
};

}  // namespace

void define_date_functions(Registry& registry) {
  registry.scalar({"fs_period", {"meta", "column", "period", "order"}, 2, Purity::reads_store},
                  [db = registry.session()->db()](Call& call) -> Value {
                    const auto column = call.remembered(1, [&] {
                      return std::make_shared<DateColumn>(
                          DateColumn{db.query("SELECT " + file_column_sql("?1", call.text(1)))});
                    });
                    const Period period = parse_choice(period_names, call.text_or(2, "month"));
                    if (!call.given(3) && !column->order)
                      column->order = order_of_dates(db, call.text(1));
                    const DateOrder order = call.given(3)
                                                ? parse_choice(date_order_names, call.text(3))
                                                : column->order.value_or(DateOrder::unknown);
                    column->cell.with(call.text(0)).next();
                    const auto day = parse_date(column->cell.text(0), order);
                    column->cell.reset();
                    return day ? period_name(period, *day) : Value();
                  });
}

}  // namespace fstore
