#pragma once

#include <array>
#include <vector>

#include "terms/novelty.h"
#include "terms/windows.h"

namespace fstore {

/// The training documents, laid out for passes that add up window values by term.
struct Novelty::Text {
  /// The terms of one length. Each has a slot number; terms that occur more than once come first.
  struct Terms {
    TermIndex index;                       // of stems only, numbered as the dataset's own index is
    std::vector<std::uint32_t> slot_at;    // by place in the corpus
    std::vector<std::uint32_t> term_in;    // by slot
    std::vector<std::uint32_t> totals;     // occurrences, by slot, of those that repeat
    std::vector<std::uint32_t> documents;  // document counts, by slot, of those that repeat
  };

  Text(Dataset& training, const Analysis& analysis, NoveltySettings given);

  /// Calls `take(position in `terms`, slot, score)` for each occurrence of a term in the document.
  /// Number is a double, or an array of them with a lane per category.
  template <class Number, class Take>
  void score_occurrences(std::size_t row, const Number* window_values, const Number& zero,
                         Take take) const {
    for (const Field field : each_field(settings.fields)) {
      const Stems stems = corpus.stems(row, field);
      const std::size_t first_place = stems.data() - corpus.sequences.items.data();
      const WindowIds ids = windows.of(row, field);
      constexpr std::size_t ahead = 24;  // the table of values is too large for the cache
      for (std::size_t i = 0; i < std::min(ahead, ids.size()); ++i)
        __builtin_prefetch(&window_values[ids[i]]);

      // The weight of the characters before j is Σ weights[k]·sums[j - k], sums[u] being the value
      // of the windows before u. Only the last few of either are kept.
      std::array<Number, max_window_width + 1> sums;
      sums.fill(zero);
      Number sum = zero;
      std::size_t summed = 0;
      const auto weight_before = [&](std::size_t character) {
        while (summed < character) {
          if (summed + ahead < ids.size()) __builtin_prefetch(&window_values[ids[summed + ahead]]);
          if (summed < ids.size()) sum += window_values[ids[summed]];
          sums[++summed % sums.size()] = sum;
        }
        Number weight = zero;
        for (std::size_t k = 0; k < settings.weights.size(); ++k) {
          weight += settings.weights[k] * sums[(character - k) % sums.size()];
        }
        return weight;
      };

      std::array<Number, max_ngram_length> start_weights;
      std::array<std::size_t, max_ngram_length> starts;
      for (std::size_t word = 0, character = 0; word < stems.size(); ++word, ++character) {
        starts[word % starts.size()] = character;
        start_weights[word % starts.size()] = weight_before(character);
        character += windows.stem_widths[stems[word]];
        const Number end_weight = weight_before(character);
        for (std::size_t i = 0; i < terms.size() && settings.lengths.shortest + i <= word + 1;
             ++i) {
          const std::size_t first = word + 1 - (settings.lengths.shortest + i);
          const double per_character = 1.0 / (character - starts[first % starts.size()]);
          take(i, terms[i].slot_at[first_place + first],
               (end_weight - start_weights[first % starts.size()]) * per_character);
        }
      }
    }
  }

  const Corpus& corpus;
  const Labels& labels;
  NoveltySettings settings;
  std::vector<Terms> terms;
  Windows windows;
  std::vector<Indices> members;  // by category
};

}  // namespace fstore
