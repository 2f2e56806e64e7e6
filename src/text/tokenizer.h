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

/// From the first of some tokens to the last.
inline Place span_of(std::span<const Token> tokens) {
  return {tokens.front().place.begin, tokens.back().place.end};
}

/// Gives a stem its id, which must be below 2^31.
using StemNumbering = std::function<StemId(std::string_view)>;

/// The plain definition of an analysis: find the words, fold them, drop stop words, stem. Analyzer
/// gives the same tokens faster. Both throw rather than use a stemmer or an ICU that does not match
/// the analysis's fingerprint.
class Tokenizer {
 public:
  /// With no numbering, it numbers the stems as it meets them, and keeps them in `stems`.
  explicit Tokenizer(const Analysis& analysis, StemNumbering numbering = nullptr);

  /// Appends the text's tokens.
  void tokenize(std::string_view text, std::vector<Token>& tokens);

  const Interner& stems() const { return stems_; }

 private:
  bool by_character_;
  Casing casing_;
  std::string unchecked_folding_;  // the fingerprint, until a text needs ICU
  WordFinder words_;
  Stemmer stemmer_;
  Interner stopwords_;
  StemNumbering numbering_;
  Interner stems_;
};

}  // namespace fstore
