#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace fstore {

/// part / whole, or 0 if `whole` is 0.
constexpr double ratio(double part, double whole) { return whole == 0 ? 0 : part / whole; }

/// Parses the whole text as a Number, or returns nullopt. Integer types accept a base.
template <class Number, class... Base>
std::optional<Number> number_in(std::string_view text, Base... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value, base...);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace fstore
