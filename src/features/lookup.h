#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/ragged.h"
#include "features/parts.h"
#include "text/corpus.h"

// Hash tables that are stored in their in-memory layout, so that opening a model builds nothing.
// They use linear probing, a bucket at a time for n-grams. Unigrams need no hashing: the stem id is
// the slot index, and the slot holds only the unigram's number.

namespace fstore {

constexpr std::uint32_t not_found = 0xFFFFFFFF;

/// Strings, numbered from 0.
class NameTable {
 public:
  static Parts build(Ragged<char> names);
  explicit NameTable(const Parts& parts);

  std::size_t size() const { return names_.size(); }
  std::string_view operator[](std::uint32_t number) const { return view_of(names_[number]); }
  std::uint32_t find(std::string_view name) const;

 private:
  RaggedArray<char> names_;
  Array<std::uint32_t> slots_;
};

/// N-grams of one length, numbered from 0.
class NgramTable {
 public:
  static Parts build(std::vector<StemId> ngrams, std::size_t length);
  NgramTable(const Parts& parts, std::size_t length);

  std::size_t size() const { return places_.size(); }
  std::vector<StemId> operator[](std::uint32_t number) const;

  struct Pending {
    std::uint32_t query;
    std::uint32_t bucket;
    std::uint32_t again;  // 1 if the bucket is full of other n-grams
  };
  using Scratch = std::vector<Pending>;

  /// Looks up the concatenated `ngrams`, and writes each one's number or `not_found` to `numbers`.
  void find_all(Stems ngrams, std::span<std::uint32_t> numbers, Scratch& scratch) const;

 private:
  template <std::size_t Length>
  void probe_all(Stems ngrams, std::span<std::uint32_t> numbers, Scratch& pending) const;

  std::size_t length_;
  Array<std::uint32_t> places_;  // each number's slot
  Array<std::uint32_t> slots_;   // each bucket's numbers, then its first stems, and so on
};

}  // namespace fstore
