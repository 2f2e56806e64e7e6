#include "text/copies.h"

#include <array>
#include <string>

#include "base/hash.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr std::array<unsigned char, 256> lower_case = [] {
  std::array<unsigned char, 256> table{};
  for (int byte = 0; byte < 256; ++byte)
    table[byte] = byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
  return table;
}();

/// Removes ASCII spaces and control characters, and lower-cases ASCII letters. Returns whether the
/// text is all ASCII. The loop is branchless because every ingested byte passes through it.
bool squeeze(std::string& text) {
  char* end = text.data();
  unsigned seen = 0;
  for (const unsigned char byte : text) {
    *end = static_cast<char>(lower_case[byte]);
    end += byte > ' ' ? 1 : 0;
    seen |= byte;
  }
  text.resize(end - text.data());
  return seen < 0x80;
}

std::string normalised(std::string_view text) {
  std::string plain(text);
  if (squeeze(plain)) return plain;
  plain = fold_case(plain);
  squeeze(plain);  // folding turns other kinds of space into the ASCII one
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
