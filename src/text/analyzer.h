#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "text/pieces.h"
#include "text/tokenizer.h"

namespace fstore {

/// Turns text into stems, caching the result for each distinct piece of text. Stems are numbered as
/// in Tokenizer. Not thread-safe.
class Analyzer {
 public:
  explicit Analyzer(const Analysis& analysis, StemNumbering numbering = nullptr);
  ~Analyzer();

  /// Appends the text's stems.
  void analyse(std::string_view text, std::vector<StemId>& stems);

  /// The same stems, each with its place in the text.
  std::vector<Token> locate(std::string_view text);

  const Interner& stems() const { return tokenizer_.stems(); }

  /// Whether the cache is so large that a new Analyzer would save memory and be about as fast.
  bool overgrown() const;

 private:
  struct Memory;

  template <class Take>
  void each_token(std::string_view text, Take take);

  PieceCutter cutter_;
  Tokenizer tokenizer_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace fstore
