#include "text/copies.h"

#include <array>
#include <string>

#include "base/hash.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

namespace {

/// Each byte in lower case, or 0 for a space, a control character or a sentence's punctuation.
/// Other signs stay, because they tell :) from :( and C++ from C#.
constexpr std::array<unsigned char, 256> plain_bytes = [] {
  std::array<unsigned char, 256> table{};
  for (int byte = '!'; byte < 256; ++byte)
    table[byte] = byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
  for (const unsigned char mark : std::string_view(R"(.,;!?'")")) table[mark] = 0;
  return table;
}();

/// Applies `plain_bytes`, and returns whether the text is all ASCII. The loop is branchless because
/// every ingested byte passes through it.
bool squeeze(std::string& text) {
  char* end = text.data();
  unsigned seen = 0;
  for (const unsigned char byte : text) {
    const unsigned char plain = plain_bytes[byte];
    *end = static_cast<char>(plain);
    end += plain != 0 ? 1 : 0;
    seen |= byte;
  }
  text.resize(end - text.data());
  return seen < 0x80;
}

std::string normalised(std::string_view text) {
  std::string plain(text);
  if (squeeze(plain)) return plain;
  plain = fold_case(plain);
  squeeze(plain);  // folding turns other kinds of space and punctuation into ASCII
  for (const std::string_view mark : {"‘", "’", "“", "”", "。", "、", "¿", "¡"}) {
    if (plain.find(mark) != plain.npos) plain = replace_all(plain, mark, "");
  }
  // Turkish pairs I with a dotless i, and i with a dotted I, so all four count as one letter.
  for (const std::string_view letter : {"\u0131", "i\u0307"}) {
    if (plain.find(letter.back()) != plain.npos) plain = replace_all(plain, letter, "i");
  }
  return plain;
}

}  // namespace

std::uint64_t hash_normalised(Text text) {
  return hash_text({normalised(text.title), normalised(text.text)});
}

}  // namespace fstore
