#pragma once

#include <cstddef>
#include <string_view>

// The ASCII symbols that can be part of a term. WordFinder and PieceCutter share these rules.

namespace fstore {

constexpr bool is_ascii_letter(int point) { return (point | 0x20) >= 'a' && (point | 0x20) <= 'z'; }
constexpr bool is_ascii_digit(int point) { return point >= '0' && point <= '9'; }

/// The length of the emoticon that `text` starts with, or 0. It has eyes (`:` or `;`), perhaps a
/// nose (`-` or `'`), and a mouth. It does not run on into a word or a URL.
constexpr std::size_t emoticon_length(std::string_view text) {
  const auto at = [&](std::size_t i) -> unsigned char { return i < text.size() ? text[i] : 0; };
  if (at(0) != ':' && at(0) != ';') return 0;
  const std::size_t length = at(1) == '-' || at(1) == '\'' ? 3 : 2;
  const unsigned char mouth = at(length - 1);
  const unsigned char next = at(length);
  if (is_ascii_letter(next) || is_ascii_digit(next)) return 0;
  const bool is_letter = mouth == 'd' || mouth == 'D' || mouth == 'p' || mouth == 'P';
  const bool is_mouth =
      mouth == '(' || mouth == ')' || (mouth == '/' && next != '/') || (is_letter && next < 0x80);
  return is_mouth ? length : 0;
}

/// The length of the `++` or `#` that `text` starts with, as in `C++` and `C#`, or 0.
constexpr std::size_t name_suffix_length(std::string_view text) {
  const std::size_t length = text.starts_with("++") ? 2 : text.starts_with('#') ? 1 : 0;
  return length < text.size() && is_ascii_letter(text[length]) ? 0 : length;
}

}  // namespace fstore
