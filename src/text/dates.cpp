#include "text/dates.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace fstore {

namespace {

using OptionalDay = std::optional<std::chrono::sys_days>;

bool is_date_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_date_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

/// Returns 0 unless the lower-case word is three or more letters of the start of one of the names.
template <std::size_t Count>
int number_among(const std::array<std::string_view, Count>& names, std::string_view word) {
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

/// The parts of a written date, without its time of day.
struct DateParts {
  std::vector<std::string_view> numbers;
  int named_month = 0;

  std::size_t size() const { return numbers.size() + (named_month == 0 ? 0 : 1); }
};

/// Returns nullopt if the text has a word that does not belong in a date.
std::optional<DateParts> parts_of_date(std::string_view text) {
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  constexpr std::array<std::string_view, 7> weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                     "friday", "saturday", "sunday"};
  const auto take = [&](auto belongs) {
    const std::string_view run =
        text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
    text.remove_prefix(run.size());
    return run;
  };
  DateParts parts;
  bool after_time = false;
  while (!text.empty() && parts.size() < 3) {
    if (is_date_letter(text[0])) {
      std::string word(take(is_date_letter));
      for (char& letter : word) letter |= 0x20;
      if (const int month = number_among(months, word)) {
        parts.named_month = month;
      } else if (!after_time && number_among(weekdays, word) == 0 &&
                 !is_one_of(word, "st nd rd th of")) {
        return std::nullopt;
      }
    } else if (!is_date_digit(text[0])) {
      text.remove_prefix(1);
    } else if (const std::string_view digits = take(is_date_digit); text.starts_with(':')) {
      // The time may come before the year, as in Wed Oct 10 20:19:24 +0000 2018.
      take([](char byte) { return byte != ' '; });
      if (text.starts_with(" +") || text.starts_with(" -")) {
        text.remove_prefix(2);
        take(is_date_digit);
      }
      after_time = true;
    } else {
      parts.numbers.push_back(digits);
      if (digits.size() >= 8) break;
    }
  }
  return parts;
}

int number_of_digits(std::string_view digits) { return number_in<int>(digits).value_or(0); }

/// A year of two digits is from 1969 to 2068, as in POSIX.
OptionalDay day_if_valid(std::string_view year_digits, int month, std::string_view day_digits) {
  if ((year_digits.size() != 2 && year_digits.size() != 4) || day_digits.size() > 2 || month > 12)
    return std::nullopt;
  int year = number_of_digits(year_digits);
  if (year_digits.size() == 2) year += year < 69 ? 2000 : 1900;
  const auto date = std::chrono::year(year) / month / number_of_digits(day_digits);
  return date.ok() && year >= 1000 ? OptionalDay(date) : std::nullopt;
}

OptionalDay day_of_number(std::string_view digits) {
  if (digits.size() == 8 || digits.size() == 14) {
    return day_if_valid(digits.substr(0, 4), number_of_digits(digits.substr(4, 2)),
                        digits.substr(6, 2));
  }
  if ((digits.size() != 10 && digits.size() != 13) || digits[0] != '1') return std::nullopt;
  const std::chrono::seconds time(number_in<std::int64_t>(digits.substr(0, 10)).value_or(0));
  return std::chrono::floor<std::chrono::days>(std::chrono::sys_seconds(time));
}

}  // namespace

OptionalDay parse_date(std::string_view text, DateOrder order) {
  const std::optional<DateParts> parts = parts_of_date(text);
  if (!parts) return std::nullopt;
  const std::vector<std::string_view>& n = parts->numbers;
  if (parts->size() == 1 && n.size() == 1) return day_of_number(n[0]);
  if (parts->size() != 3) return std::nullopt;
  if (parts->named_month != 0) {
    return n[0].size() == 4 ? day_if_valid(n[0], parts->named_month, n[1])
                            : day_if_valid(n[1], parts->named_month, n[0]);
  }
  if (n[0].size() == 4) return day_if_valid(n[0], number_of_digits(n[1]), n[2]);
  const OptionalDay day_first = day_if_valid(n[2], number_of_digits(n[1]), n[0]);
  const OptionalDay month_first = day_if_valid(n[2], number_of_digits(n[0]), n[1]);
  if (order != DateOrder::unknown) return order == DateOrder::day_first ? day_first : month_first;
  if (day_first && month_first && day_first != month_first) return std::nullopt;
  return day_first ? day_first : month_first;
}

bool is_date(std::string_view text) {
  return parse_date(text, DateOrder::day_first) || parse_date(text, DateOrder::month_first);
}

std::chrono::sys_days start_of(Period period, std::chrono::sys_days day) {
  if (period == Period::day) return day;
  if (period == Period::week) return day - (std::chrono::weekday(day) - std::chrono::Monday);
  const std::chrono::year_month_day date(day);
  return date.year() / date.month() / 1;
}

std::string period_name(Period period, std::chrono::sys_days day) {
  const std::chrono::year_month_day date(start_of(period, day));
  const std::string month = fmt::format("{:04}-{:02}", static_cast<int>(date.year()),
                                        static_cast<unsigned>(date.month()));
  return period == Period::month
             ? month
             : fmt::format("{}-{:02}", month, static_cast<unsigned>(date.day()));
}

}  // namespace fstore
