#include "terms/novelty_text.h"

#include <malloc.h>

#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/numbers.h"
#include "base/strings.h"

namespace fstore {

namespace {

Novelty::Text::Terms place_terms(const Corpus& corpus, std::size_t length, Fields fields) {
  Novelty::Text::Terms terms{TermIndex(corpus, {length, fields, 1, true})};
  terms.slot_at.resize(corpus.sequences.items.size(), terms.index.size());
  terms.term_in.reserve(terms.index.size());
  for (const bool repeats : {true, false}) {
    for (std::uint32_t term = 0; term < terms.index.size(); ++term) {
      const auto places = terms.index.documents(term);
      if ((places.size() > 1) != repeats) continue;
      for (const std::uint32_t place : places) terms.slot_at[place] = terms.term_in.size();
      terms.term_in.push_back(term);
      if (repeats) terms.totals.push_back(places.size());
    }
  }
  terms.index.keep_only_stems();

  terms.documents.resize(terms.totals.size());
  // For each slot, 1 + the last row in which the term occurred.
  std::vector<std::uint32_t> next_row(terms.totals.size());
  for (std::uint32_t row = 0; row < corpus.rows(); ++row) {
    for (auto place = corpus.sequences.starts[2 * row];
         place < corpus.sequences.starts[2 * row + 2]; ++place) {
      const std::uint32_t slot = terms.slot_at[place];
      if (slot < next_row.size())
        terms.documents[slot] += std::exchange(next_row[slot], row + 1) <= row ? 1 : 0;
    }
  }
  return terms;
}

std::vector<Novelty::Text::Terms> place_terms(const Corpus& corpus,
                                              const NoveltySettings& settings) {
  std::vector<Novelty::Text::Terms> all;
  for (auto length = settings.lengths.shortest; length <= settings.lengths.longest; ++length) {
    all.push_back(place_terms(corpus, length, settings.fields));
  }
  malloc_trim(0);  // the indexes were built in small pieces, which the allocator would keep
  return all;
}

}  // namespace

void NoveltySettings::set_window(std::string_view width_or_weights) {
  const auto refuse = [&] {
    fail(
        "expected a window's width from 1 to {}, or a weight for each of its characters such as "
        "0.25,0.5,0.25, found '{}'",
        max_window_width, width_or_weights);
  };
  std::vector<double> numbers;
  for (const std::string_view digits : split(width_or_weights, ",")) {
    const double number = numbers.emplace_back(number_in<double>(trim(digits)).value_or(NAN));
    if (!(number >= 0 && number < 1e6)) refuse();
  }
  const double width = numbers.size() == 1 ? numbers[0] : numbers.size();
  if (width < 1 || width > max_window_width || width != std::floor(width)) refuse();
  if (numbers.size() > 1) {
    weights = numbers;
  } else if (width != weights.size()) {
    weights.assign(width, 1 / width);
  }
}

Novelty::Text::Text(Dataset& training, const Analysis& analysis, NoveltySettings given)
    : corpus(training.corpus(analysis)),
      labels(training.labels),
      settings(std::move(given)),
      terms(place_terms(corpus, settings)),
      windows(corpus, settings.fields, settings.weights.size()),
      members(labels.members()) {}

}  // namespace fstore
