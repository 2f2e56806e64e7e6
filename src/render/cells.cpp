#include "render/cells.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <cmath>

#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

namespace {

std::string real_text(double value, int digits) {
  if (digits == 0) {
    const std::string exact = fmt::format("{}", value);
    return exact.find_first_of(".en") == exact.npos ? exact + ".0" : exact;
  }
  const bool is_tiny = value != 0 && std::abs(value) < 1e-3;
  return is_tiny ? fmt::format("{:.2e}", value) : fmt::format("{:.{}f}", value, digits);
}

}  // namespace

std::string cell_text(const Value& value, std::string_view separator, int digits) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return real_text(*real, digits);
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value))
    return join(*texts, separator);
  std::vector<std::string> items;
  if (const auto* reals = std::get_if<std::vector<double>>(&value)) {
    for (const double real : *reals) items.push_back(real_text(real, digits));
  }
  return join(items, separator);
}

std::optional<double> cell_number(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

std::string single_line(std::string_view text) {
  std::string line;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const int point = next_code_point(text, at);
    if (point < 0 || point == 0xFFFE || point == 0xFFFF) {
      line += "\uFFFD";
    } else {
      line += u_iscntrl(point) != 0 && u_charType(point) != U_FORMAT_CHAR
                  ? " "
                  : text.substr(start, at - start);
    }
  }
  return std::string(trim(collapse_spaces(line)));
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) {
    const int point = next_code_point(text, at);
    const int kind =
        point < 0x300 ? U_EA_NARROW : u_getIntPropertyValue(point, UCHAR_EAST_ASIAN_WIDTH);
    if (point >= 0x300 && u_charType(point) == U_NON_SPACING_MARK) continue;
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

}  // namespace fstore
