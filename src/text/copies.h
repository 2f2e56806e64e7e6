#pragma once

#include <cstdint>

#include "text/corpus.h"

namespace fstore {

/// Equal for copies: texts that differ only in letter case, spacing or Unicode form. Stores hold
/// its values, so it is part of the file format.
std::uint64_t hash_normalised(Text text);

struct TextHashes {
  std::uint64_t exact = 0;  // changes with any edit
  std::uint64_t normalised = 0;

  static TextHashes of(Text text) { return {hash_text(text), hash_normalised(text)}; }
  bool operator==(const TextHashes&) const = default;
};

}  // namespace fstore
