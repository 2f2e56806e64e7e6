#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fstore {

/// NFKC case folding: texts that differ only in case or in compatibility forms come out equal.
std::string fold_case(std::string_view text);

/// In Turkish, I is the capital of ı, and İ is the capital of i.
enum class Casing { standard, turkish };

std::string fold_case(std::string_view text, Casing casing);

/// A text with its letters and their combining marks composed (NFC).
class Composed {
 public:
  explicit Composed(std::string_view original);

  const std::string& text() const { return text_; }

  /// Where the character at `position` of the composed text began in the original.
  std::size_t original_position(std::size_t position) const {
    return positions_.empty() ? position : positions_[position];
  }

 private:
  std::string text_;
  std::vector<std::uint32_t> positions_;  // empty if nothing changed
};

/// Decodes the code point at `at` and advances `at`. The result is negative for invalid UTF-8.
int next_code_point(std::string_view text, std::size_t& at);

constexpr bool starts_code_point(char byte) { return (byte & 0xC0) != 0x80; }

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

}  // namespace fstore
