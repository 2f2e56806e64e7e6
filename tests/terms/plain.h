#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/random.h"
#include "base/strings.h"
#include "support/labels.h"
#include "text/dataset.h"

// Seeded collections, held both as the product holds them and as plain strings.

namespace fstore::testing {

inline doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-9); }

using Words = std::vector<std::string>;

struct Collection {
  /// Its stems are of one to four bytes a character. Documents have up to three labels, some
  /// fields are empty, and the last category has one document.
  Collection(std::uint64_t seed, bool sorted, std::size_t size = 60, std::size_t categories = 11) {
    Random random(seed);
    analysis.sorted = sorted;
    const Words stems = random_stems(random, size / 2);
    corpus.analysis = analysis;
    for (const std::string& stem : stems) corpus.spellings.add_row(stem);
    LabelLists labels(size);
    for (std::size_t row = 0; row < size; ++row) {
      std::set<std::uint32_t> chosen;
      for (std::size_t n = random.below(4); n != 0; --n)
        chosen.insert(random.below(categories - 1));
      if (row < categories) chosen.insert(row);
      labels[row].assign(chosen.begin(), chosen.end());
      documents.emplace_back();
      for (const std::size_t field : {0, 1}) {
        for (std::size_t n = random.below(field == 0 ? 4 : 25); n != 0; --n) {
          const bool telling = !chosen.empty() && random.below(3) == 0;
          const StemId stem = telling ? (*chosen.begin() * 2 + random.below(2)) % stems.size()
                                      : random.below(1 + random.below(stems.size()));
          corpus.sequences.items.push_back(stem);
          documents.back()[field].push_back(stems[stem]);
        }
        corpus.sequences.end_row();
      }
      dataset.ids.push_back(row + 1);
    }
    dataset.labels = make_labels(categories, labels);
    dataset.load_corpus = [copy = corpus](const Analysis&) { return copy; };
  }

  /// Calls `take(row, words)` for each of those fields of each document.
  template <class Take>
  void each_text(Fields fields, Take take) const {
    for (std::uint32_t row = 0; row < documents.size(); ++row) {
      if (fields != Fields::text) take(row, documents[row][0]);
      if (fields != Fields::title) take(row, documents[row][1]);
    }
  }

  std::string term_at(const Words& words, std::size_t at, std::size_t length) const {
    Words term(words.begin() + at, words.begin() + at + length);
    if (analysis.sorted) std::ranges::sort(term);
    return join(term, " ");
  }

  /// The rows that hold each term.
  std::map<std::string, std::set<std::uint32_t>> terms(std::size_t length, Fields fields) const {
    std::map<std::string, std::set<std::uint32_t>> rows;
    each_text(fields, [&](std::uint32_t row, const Words& words) {
      for (std::size_t at = 0; at + length <= words.size(); ++at)
        rows[term_at(words, at, length)].insert(row);
    });
    return rows;
  }

  Analysis analysis;
  std::vector<std::array<Words, 2>> documents;  // title and text
  Corpus corpus;
  Dataset dataset;

 private:
  static Words random_stems(Random& random, std::size_t count) {
    const Words letters{"a", "b", "c", "é", "ж", "中", "𐐨"};
    std::set<std::string> distinct;
    while (distinct.size() < count) {
      std::string stem;
      for (std::size_t n = 1 + random.below(6); n != 0; --n) stem += letters[random.below(7)];
      distinct.insert(stem);
    }
    Words stems(distinct.begin(), distinct.end());
    random.shuffle(stems);
    return stems;
  }
};

}  // namespace fstore::testing
