#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"
#include "text/copies.h"
#include "text/term_index.h"

namespace fstore {

/// Features that come from an SQL view rather than from the text.
struct Extras {
  struct Cell {
    std::uint32_t name;
    float value;
  };

  std::vector<std::string> names;  // in byte order
  Ragged<Cell> of_row;
};

constexpr std::size_t most_dimensions = 16384;

/// Where documents get their vectors: from an SQL view, or else from their texts.
struct VectorSource {
  std::string view;        // of (document_id, vector)
  std::uint64_t hash = 0;  // of the encoder, whose vectors a store may already hold
  std::function<Grid<float>(std::span<const Text>)> embed;
};

/// Labelled documents in memory, such as a split. Their terms are loaded on first use and cached.
/// Not thread-safe.
class Dataset {
 public:
  std::vector<std::int64_t> ids;           // ascending
  std::vector<std::uint64_t> text_hashes;  // equal for copies, which folds must keep together
  std::vector<TextHashes> own_hashes;      // per text; empty if some rows are synthetic
  Labels labels;
  std::function<Corpus(const Analysis&)> load_corpus;
  std::function<Extras(const std::string& view)> load_extras;
  std::function<Grid<float>(const VectorSource&, const Indices& ascending_rows)> load_vectors;

  std::size_t rows() const { return ids.size(); }

  /// Sets both lists of hashes. Copies share the lowest exact hash among them.
  void set_hashes(std::vector<TextHashes> hashes);

  /// For the training split: throws if no document has a label.
  void require_labels() const;

  /// A hash that depends only on the documents' texts, labels and order.
  std::uint64_t digest() const;

  const Corpus& corpus(const Analysis& analysis);
  const TermIndex& terms(const Analysis& analysis, TermIndex::Scope scope);

  /// The stem ids of a term as it is written in tables, ready for `TermIndex::find`. Empty if the
  /// documents lack one of its stems, or if the analysis would write it in another order.
  std::vector<StemId> stems_of(const Analysis& analysis, std::string_view term);

  /// The rows that hold a written term in those fields.
  std::span<const std::uint32_t> rows_holding(const Analysis& analysis, std::string_view term,
                                              Fields fields);

  /// The rows that contain the n-gram's rarest stem. An empty n-gram has no candidates.
  std::span<const std::uint32_t> candidate_rows(const Analysis& analysis, Stems ngram);

 private:
  struct Analysed;
  Analysed& analysed(const Analysis& analysis);

  std::vector<std::shared_ptr<Analysed>> analysed_;
};

/// Documents with the ids 1, 2, 3 and so on. The texts must outlive the dataset.
std::shared_ptr<Dataset> dataset_of(std::span<const Text> texts, Labels labels);

/// How many test texts are copies of a training text, by `hash_normalised`.
std::size_t count_copies(const Dataset& training, const Dataset& test);

/// Finds a category by name, ignoring letter case.
std::optional<std::uint32_t> match_category(const std::vector<std::string>& categories,
                                            std::string_view name);

/// Like `match_category`, but throws if there is no match.
std::uint32_t find_category(const std::vector<std::string>& categories, std::string_view name);

/// The given rows of a dataset, which must ascend. Categories with no document left are dropped.
std::shared_ptr<Dataset> subset(const std::shared_ptr<Dataset>& whole, Indices rows);

}  // namespace fstore
