#pragma once

#include <array>
#include <memory>
#include <vector>

#include "features/sparse_matrix.h"
#include "features/vocabulary.h"
#include "text/analyzer.h"

namespace fstore {

/// A document's stems for each source and field, as the vocabulary's stem ids. Unknown stems get an
/// id above all the known ones.
using KnownStems = std::vector<std::array<std::vector<StemId>, 2>>;

/// Scales a block's entries to the L2 norm `weight`. With Weighting::counts it only multiplies them
/// by `weight`. The whole row is then normalised by the same function, with a weight of 1.
void normalise_block(std::span<Entry> entries, Weighting weighting, float weight = 1);

/// How much a word says about a text's topic: its idf to the fourth power, so that words such as
/// "the" count for next to nothing.
float information(const Vocabulary& vocabulary, std::uint32_t word);

/// Turns documents into weighted features. Stored documents and new texts both use this class, so
/// they get the same scores. Not thread-safe.
class Vectorizer {
 public:
  /// Where a feature was found in a text.
  struct Finding {
    std::uint32_t feature;
    Field field;
    Place place;
  };

  explicit Vectorizer(const Vocabulary& vocabulary);

  /// Appends the features, in an order that depends on the document alone. `extras` holds features
  /// of the vocabulary with the values that the view gave.
  ///
  /// Returns the document's familiarity: the share of its words' `information` that is in known
  /// words, each unknown word counting as the rarest known one. It is 1 unless the vocabulary's
  /// first group is of single words.
  float add(const KnownStems& document, SparseRow extras, std::vector<Entry>& entries);
  float add(Text text, SparseRow extras, std::vector<Entry>& entries);

  /// Every occurrence of a feature. If the vocabulary has words too, a character n-gram has the
  /// place of one word.
  std::vector<Finding> locate(Text text);

 private:
  void read(Text text);

  /// For each of the document's n-grams, its number within the group, or `not_found`.
  std::span<std::uint32_t> look_up(const Vocabulary::Group& group, const KnownStems& document);

  /// Returns the number of the document's n-grams that the group lacks.
  std::size_t add_counts(const Vocabulary::Group& group, const KnownStems& document,
                         std::vector<Entry>& entries);

  const Vocabulary& vocabulary_;
  std::vector<std::unique_ptr<Analyzer>> analyzers_;  // by source
  KnownStems document_;
  std::vector<StemId> ngrams_;
  std::vector<std::uint32_t> numbers_;
  NgramTable::Scratch scratch_;
  std::unique_ptr<std::uint32_t[], void (*)(void*)> counts_;  // within a group; zero between calls
};

/// The matrix of a dataset's documents. The vocabulary must be all in memory. Each document's
/// familiarity is written to `familiarities`, if that is given.
SparseMatrix vectorize(const Vocabulary& vocabulary, Dataset& documents,
                       std::vector<float>* familiarities = nullptr);

/// Each document's extra features, for `Vectorizer::add`.
Ragged<Entry> known_extras(const Vocabulary& vocabulary, const Dataset& documents);

}  // namespace fstore
