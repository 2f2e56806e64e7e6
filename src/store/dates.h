#pragma once

#include "store/database.h"
#include "text/dates.h"

namespace fstore {

/// Reads the cells of a file's column of dates. Unless an order is given, 3/4/2025 is read in that
/// of the whole column. That order is known if some date, such as 13/4/2025, can only be read in
/// it, and none can only be read in the other.
class DateReader {
 public:
  DateReader(Database db, std::string column, std::optional<DateOrder> order = {})
      : db_(db), column_(std::move(column)), order_(order) {}

  std::optional<std::chrono::sys_days> read(std::string_view cell);

  /// Whether a cell that `read` refused is a date, but one whose order the column does not show.
  bool is_in_doubt(std::string_view cell) const {
    return order_ == DateOrder::unknown && is_date(cell);
  }

 private:
  Database db_;
  std::string column_;
  std::optional<DateOrder>
      order_;  // found when it is first needed, since that reads every document
};

}  // namespace fstore
