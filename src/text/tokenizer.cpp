#include "text/tokenizer.h"

#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

Tokenizer::Tokenizer(const Analysis& analysis, StemNumbering numbering)
    : by_character_(analysis.tokens == Tokens::chars),
      casing_(analysis.casing),
      unchecked_folding_(analysis.fingerprint.folding),
      words_(analysis),
      stemmer_(analysis.stemmer),
      numbering_(std::move(numbering)) {
  require_fingerprint(analysis.fingerprint.stemming, stemming_fingerprint(analysis.stemmer),
                      "Snowball");
  if (analysis.stopwords.empty()) return;
  for (const std::string_view word : split(analysis.stopwords, " ")) stopwords_.add(word);
}

void Tokenizer::tokenize(std::string_view text, std::vector<Token>& tokens) {
  if (!unchecked_folding_.empty() && !is_ascii(text)) {
    require_fingerprint(unchecked_folding_, folding_fingerprint(), "ICU");
    unchecked_folding_.clear();
  }
  for (const Place place : words_.find(text)) {
    const std::string word = fold_word(place.in(text), casing_);
    if (word.empty() || (stopwords_.size() != 0 && stopwords_.find(word))) continue;
    const auto add = [&](std::string_view stem) {
      tokens.push_back({numbering_ ? numbering_(stem) : stems_.add(stem), place});
    };

    const std::string_view placeholder = placeholder_for(word);
    if (!by_character_) {
      add(placeholder.empty() ? stemmer_.stem(word) : placeholder);
      continue;
    }
    if (placeholder == number_placeholder) {
      add(placeholder);
    } else {
      for (std::size_t begin = 0, end = 0; begin < word.size(); begin = end) {
        next_code_point(word, end);
        add(std::string_view(word).substr(begin, end - begin));
      }
    }
    add(end_of_word);
  }
}

}  // namespace fstore
