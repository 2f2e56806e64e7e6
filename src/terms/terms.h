#pragma once

#include <string>
#include <string_view>

#include "text/term_index.h"

namespace fstore {

/// A range of n-gram lengths, written "2" or "1-3".
struct Lengths {
  std::size_t shortest = 1;
  std::size_t longest = 1;

  static Lengths parse(std::string_view text);
  std::string text() const {
    return longest == shortest ? std::to_string(longest) : fmt::format("{}-{}", shortest, longest);
  }
  bool contains(std::size_t length) const { return length >= shortest && length <= longest; }
};

/// One term of an index.
struct TermRef {
  const TermIndex* index = nullptr;
  std::uint32_t number = 0;

  Stems stems() const { return index->stems(number); }
  std::span<const std::uint32_t> documents() const { return index->documents(number); }
};

/// Whether one term comes before another in byte order, as both are written in tables.
bool written_before(const Corpus& corpus, Stems left, Stems right);

}  // namespace fstore
