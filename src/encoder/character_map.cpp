#include "encoder/character_map.h"

#include <cstring>

#include "encoder/subwords.h"

namespace fstore::encoding {

namespace {

std::string decode_base64(const File& file, std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0, count = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    const std::size_t value = digits.find(digit);
    if (value == digits.npos) file.damaged("its character map is not base64");
    bits = bits << 6 | value;
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

// The fields of one unit of the double array.
std::uint32_t label(std::uint32_t unit) { return unit & 0x800000FF; }
std::uint32_t offset(std::uint32_t unit) { return (unit >> 10) << (unit & 0x200 ? 8 : 0); }
std::uint32_t value(std::uint32_t unit) { return unit & 0x7FFFFFFF; }
bool has_leaf(std::uint32_t unit) { return unit & 0x100; }

}  // namespace

CharacterMap::CharacterMap(const File& file, std::string_view base64) {
  const std::string bytes = decode_base64(file, base64);
  std::uint32_t size = 0;
  if (bytes.size() >= 4) std::memcpy(&size, bytes.data(), 4);
  if (size < 4 || size > bytes.size() - 4) file.damaged("its character map is cut short");
  trie_.resize(size / 4);
  std::memcpy(trie_.data(), bytes.data() + 4, trie_.size() * 4);
  replacements_ = bytes.substr(4 + std::size_t{size});
}

std::optional<std::string_view> CharacterMap::find(std::string_view text) const {
  std::size_t node = trie_.empty() ? 0 : offset(trie_[0]);
  for (const unsigned char byte : text) {
    node ^= byte;
    if (byte == 0 || node >= trie_.size() || label(trie_[node]) != byte) break;
    const std::uint32_t unit = trie_[node];
    node ^= offset(unit);
    if (has_leaf(unit) && node < trie_.size() && value(trie_[node]) < replacements_.size()) {
      return replacements_.c_str() + value(trie_[node]);
    }
  }
  return std::nullopt;
}

// The SentencePiece library replaces the longest match instead. This is the rule of the
// `tokenizers` package, which is the one that sentence-transformers runs.
void CharacterMap::append(std::string_view grapheme, std::string& text) const {
  if (const auto whole = grapheme.size() < 6 ? find(grapheme) : std::nullopt) {
    text += *whole;
    return;
  }
  for (std::size_t at = 0; at < grapheme.size();) {
    std::string character;
    append_utf8(character, next_character(grapheme, at));
    text += find(character).value_or(character);
  }
}

}  // namespace fstore::encoding
