#include "features/lookup.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/random.h"

using namespace fstore;

TEST_CASE("a stored table of n-grams finds what a search through them finds") {
  for (const std::size_t length : {1, 2, 3, 4, 5}) {
    Random random(length);
    std::vector<std::vector<StemId>> drawn(300, std::vector<StemId>(length));
    std::vector<std::vector<StemId>> keys;
    std::vector<StemId> flat_keys;
    std::vector<StemId> queries;
    for (auto& ngram : drawn) {
      for (StemId& stem : ngram)
        stem = random.below(30) == 0 ? not_found : random.below(length > 2 ? 4 : 40);
      queries.insert(queries.end(), ngram.begin(), ngram.end());
      if (random.below(3) != 0 ||
          std::ranges::count(keys, ngram) + std::ranges::count(ngram, not_found) != 0)
        continue;
      keys.push_back(ngram);
      flat_keys.insert(flat_keys.end(), ngram.begin(), ngram.end());
    }
    std::vector<std::uint32_t> numbers(drawn.size());
    NgramTable::Scratch scratch;
    const NgramTable table(NgramTable::build(flat_keys, length), length);
    table.find_all(queries, numbers, scratch);
    for (std::size_t i = 0; i < keys.size(); ++i) CHECK(table[i] == keys[i]);
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      const auto found = std::ranges::find(keys, drawn[i]);
      CHECK(numbers[i] == (found == keys.end() ? not_found : found - keys.begin()));
    }
  }
}
