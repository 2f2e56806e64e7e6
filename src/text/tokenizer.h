#pragma once

#include <string_view>
#include <vector>

#include "base/interner.h"
#include "text/corpus.h"
#include "text/stemmer.h"
#include "text/words.h"

namespace fstore {

/// A stem, and the word of the text that it came from.
struct Token {
  StemId stem;
  Place place;

  bool operator==(const Token&) const = default;
};

/// The token that follows each word with `Tokens::chars`. Its place is that of the word.
constexpr std::string_view end_of_word = "_";

/// The byte range from the start of the first token to the end of the last.
inline Place span_of(std::span<const Token> tokens) {
  return {tokens.front().place.begin, tokens.back().place.end};
}

/// Gives a stem its id, which must be below 2^31.
using StemNumbering = std::function<StemId(std::string_view)>;

/// The reference implementation of an analysis: find the words, fold their case, drop stop words
/// and stem. Analyzer gives the same tokens faster. Both classes throw if the local stemmer or ICU
/// does not match the analysis's fingerprint.
class Tokenizer {
 public:
  /// Without `numbering`, stems are numbered in order of appearance and kept in `stems()`.
  explicit Tokenizer(const Analysis& analysis, StemNumbering numbering = nullptr);

  /// Appends the text's tokens.
  void tokenize(std::string_view text, std::vector<Token>& tokens);

  const Interner& stems() const { return stems_; }

 private:
  bool by_character_;
  Casing casing_;
  std::string unchecked_folding_;  // a fingerprint to check when a text first needs ICU
  WordFinder words_;
  Stemmer stemmer_;
  Interner stopwords_;
  StemNumbering numbering_;
  Interner stems_;
};

}  // namespace fstore
