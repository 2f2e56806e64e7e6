#include "sql/functions.h"
#include "store/dates.h"
#include "store/file_columns.h"

namespace fstore {

namespace {

/// A file's column of dates, with a statement that reads it from one document's `meta`.
struct DateColumn {
  Query cell;
  DateReader reader;
};

}  // namespace

void define_date_functions(Registry& registry) {
  registry.scalar({"fs_period", {"meta", "column", "period", "order"}, 2, Purity::reads_store},
                  [db = registry.session()->db()](Call& call) -> Value {
                    const auto column = call.remembered(1, [&] {
                      return std::make_shared<DateColumn>(
                          DateColumn{db.query("SELECT " + file_column_sql("?1", call.text(1))),
                                     DateReader(db, std::string(call.text(1)))});
                    });
                    const Period period = parse_choice(period_names, call.text_or(2, "month"));
                    column->cell.with(call.text(0)).next();
                    const std::string_view cell = column->cell.text(0);
                    const auto day =
                        call.given(3)
                            ? parse_date(cell, parse_choice(date_order_names, call.text(3)))
                            : column->reader.read(cell);
                    column->cell.reset();
                    return day ? period_name(period, *day) : Value();
                  });
}

}  // namespace fstore
