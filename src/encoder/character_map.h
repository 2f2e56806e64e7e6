#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "encoder/source.h"

namespace fstore::encoding {

/// SentencePiece's table of replacements that normalise text, such as "ﬁ" by "fi".
class CharacterMap {
 public:
  /// Replaces nothing.
  CharacterMap() = default;

  /// The table is the size of a trie as 4 bytes, the trie as a double array, and the replacements,
  /// each ending in a zero byte.
  CharacterMap(const File& file, std::string_view base64);

  /// Appends the normal form of one grapheme cluster.
  void append(std::string_view grapheme, std::string& text) const;

 private:
  /// The replacement for the shortest prefix that has one.
  std::optional<std::string_view> find(std::string_view text) const;

  std::vector<std::uint32_t> trie_;
  std::string replacements_;
};

}  // namespace fstore::encoding
