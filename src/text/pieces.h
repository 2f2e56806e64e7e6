#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "text/analysis.h"

namespace fstore {

/// Splits a text, using SIMD, at the ASCII characters that cannot be part of a word. Most pieces
/// are one word, and each piece can be passed to WordFinder independently.
class PieceCutter {
 public:
  /// How many bytes may be read past the end of any piece.
  static constexpr std::size_t padding = 16;

  explicit PieceCutter(const Analysis& analysis);

  /// The pieces' offsets as begin, end, begin, end, and so on. Valid until the next call.
  std::span<const std::uint32_t> cut(std::string_view text);

  /// The last text, with zeros between the pieces. Capitals may have been put in lower case.
  const char* lowered() const { return reinterpret_cast<const char*>(lowered_.data()); }

 private:
  bool keeps_symbols_;
  std::uint8_t case_bit_;
  std::vector<std::uint8_t> padded_;
  std::vector<std::uint8_t> lowered_;
  std::vector<std::uint32_t> edges_;
};

}  // namespace fstore
