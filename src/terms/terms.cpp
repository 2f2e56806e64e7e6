#include "terms/terms.h"

#include <algorithm>

#include "base/error.h"
#include "base/numbers.h"
#include "base/strings.h"

namespace fstore {

Lengths Lengths::parse(std::string_view text) {
  const auto bounds = split(text, "-");
  const auto number = [](std::string_view digits) {
    return number_in<std::size_t>(digits).value_or(0);
  };
  const Lengths lengths{number(trim(bounds.front())), number(trim(bounds.back()))};
  if (bounds.size() > 2 || lengths.shortest == 0 || lengths.shortest > lengths.longest ||
      lengths.longest > max_ngram_length) {
    fail("expected a term length from 1 to {}, such as 2 or 1-3, found '{}'", max_ngram_length,
         text);
  }
  return lengths;
}

bool written_before(const Corpus& corpus, Stems left, Stems right) {
  if (corpus.analysis.sorted) return corpus.term(left) < corpus.term(right);
  // A space sorts before every byte of a stem, so stem by stem is the same as byte by byte.
  const auto spelling = [&](StemId stem) { return corpus.spelling(stem); };
  return std::ranges::lexicographical_compare(left, right, {}, spelling, spelling);
}

}  // namespace fstore
