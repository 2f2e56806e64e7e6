#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "text/corpus.h"

namespace fstore {

constexpr std::uint32_t most_reach = 100;

/// Options for extracting n-grams that apply to models, but not to the store's term tables.
struct Spread {
  std::uint32_t lead = 0;   // if not 0, use only this many stems from the start of a document
  std::uint32_t reach = 0;  // if not 0, use unordered pairs of stems up to this far apart

  /// The suffix in block notation, such as "^100~30".
  std::string suffix() const {
    return (lead == 0 ? "" : fmt::format("^{}", lead)) +
           (reach == 0 ? "" : fmt::format("~{}", reach));
  }

  auto operator<=>(const Spread&) const = default;
};

/// Which of a document's n-grams to take.
struct NgramShape {
  std::size_t length;
  Fields fields;
  bool sorted;
  Spread spread;
};

/// Calls `visit(ids, field, first, last)` for each n-gram of a document, with the positions of its
/// first and last stem. Where order does not count, the ids ascend.
template <class Visit>
void each_ngram(Stems title, Stems text, const NgramShape& shape, Visit visit) {
  std::array<StemId, max_ngram_length> ordered;
  std::size_t room = shape.spread.lead == 0 ? title.size() + text.size() : shape.spread.lead;
  for (const Field field : each_field(shape.fields)) {
    Stems stems = field == Field::title ? title : text;
    stems = stems.first(std::min(stems.size(), room));
    room -= stems.size();
    const std::size_t count = stems.size() + 1 - std::min(shape.length, stems.size() + 1);
    if (shape.spread.reach != 0) {
      for (std::size_t at = 0; at < count; ++at) {
        for (std::size_t last = at + 1; last < stems.size() && last - at <= shape.spread.reach;
             ++last) {
          ordered[0] = std::min(stems[at], stems[last]);
          ordered[1] = std::max(stems[at], stems[last]);
          visit(ordered.data(), field, at, last);
        }
      }
    } else if (shape.sorted && shape.length > 1) {
      for (std::size_t at = 0; at < count; ++at) {
        std::sort(ordered.data(), std::copy_n(&stems[at], shape.length, ordered.data()));
        visit(ordered.data(), field, at, at + shape.length - 1);
      }
    } else {
      for (std::size_t at = 0; at < count; ++at)
        visit(&stems[at], field, at, at + shape.length - 1);
    }
  }
}

/// An upper bound on the number of n-grams in a document with `stems` stems.
inline std::size_t most_ngrams(std::size_t stems, Spread spread) {
  return (spread.lead == 0 ? stems : std::min<std::size_t>(stems, spread.lead)) *
         std::max(spread.reach, 1U);
}

}  // namespace fstore
