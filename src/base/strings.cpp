#include "base/strings.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <span>
#include <sstream>

#include "base/error.h"

namespace fstore {

constexpr std::string_view blanks = " \t\r\n\v\f";

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; !separator.empty() && (end = text.find(separator)) != text.npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == text.npos) return "";
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string collapse_spaces(std::string_view text) {
  std::string collapsed;
  for (const char byte : text) {
    const bool blank = byte <= ' ' && blanks.find(byte) != blanks.npos;
    if (!blank || !collapsed.ends_with(' ')) collapsed += blank ? ' ' : byte;
  }
  return collapsed;
}

bool is_one_of(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view first = words.substr(0, words.find(' '));
    if (first == word) return true;
    words.remove_prefix(std::min(first.size() + 1, words.size()));
  }
  return false;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  return join(split(text, from), to);
}

std::string with_commas(std::size_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
  const std::string digits = with_commas(count);
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", digits, singular)
                        : fmt::format("{} {}", digits, plural);
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           std::string_view("-_.,:=+/").find(byte) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return fmt::format("'{}'", replace_all(word, "'", R"('\'')"));
}

std::string quote_name(std::string_view name) {
  return fmt::format("\"{}\"", replace_all(name, "\"", "\"\""));
}

std::string quote_text(std::string_view text) {
  return fmt::format("'{}'", replace_all(text, "'", "''"));
}

std::string some_of(const std::vector<std::string>& names, std::size_t shown) {
  if (names.size() <= shown) return join(names, ", ");
  return fmt::format("{} and {} more", join(std::span(names).first(shown), ", "),
                     names.size() - shown);
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream bytes;
  errno = file ? 0 : errno;
  bytes << file.rdbuf();
  if (bytes.fail() && errno != 0) fail("{}: {}", path, std::strerror(errno));
  return std::move(bytes).str();
}

}  // namespace fstore
