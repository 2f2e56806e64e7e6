#pragma once

#include <cstdint>

#include "text/corpus.h"

namespace fstore {

/// A hash that ignores letter case, spacing, sentence punctuation and Unicode form. Texts with
/// equal hashes are called copies. The values are stored, so this function is part of the file
/// format.
std::uint64_t hash_normalised(Text text);

struct TextHashes {
  std::uint64_t exact = 0;  // changes with any edit
  std::uint64_t normalised = 0;

  static TextHashes of(Text text) { return {hash_text(text), hash_normalised(text)}; }
  bool operator==(const TextHashes&) const = default;
};

}  // namespace fstore
