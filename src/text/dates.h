#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/options.h"

// Dates as people write them in a file's column.

namespace fstore {

enum class Period { day, week, month };

inline constexpr Choice<Period> period_names[] = {
    {"day", Period::day}, {"week", Period::week}, {"month", Period::month}};

/// How to read a date such as 3/4/2025.
enum class DateOrder { unknown, day_first, month_first };

inline constexpr Choice<DateOrder> date_order_names[] = {{"day-first", DateOrder::day_first},
                                                         {"month-first", DateOrder::month_first}};

/// Reads a date that starts with its year, names its month in English, or has its day and month in
/// the given order, and Unix time in seconds or milliseconds. Any time of day and zone are ignored.
/// With an unknown order, 13/4/2025 is read, but 3/4/2025 is not.
std::optional<std::chrono::sys_days> parse_date(std::string_view text, DateOrder order);

/// Whether the text is a date in one order or the other.
bool is_date(std::string_view text);

/// The first day of the period that holds `day`. Weeks start on Monday.
std::chrono::sys_days start_of(Period period, std::chrono::sys_days day);

/// Such as 2025-01-27 for a day or for the week that starts on it, and 2025-01 for a month.
std::string period_name(Period period, std::chrono::sys_days day);

}  // namespace fstore
