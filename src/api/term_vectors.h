#pragma once

#include "api/ranking.h"
#include "features/sparse_matrix.h"
#include "features/vocabulary.h"
#include "model/recipe.h"

// Texts in memory as vectors of selected terms, for a learner from elsewhere. It needs no file.

namespace fstore {

struct TermVectorOptions {
  RankOptions ranking;
  AnalysisOptions analysis;
  Recipe recipe;  // only its weighting counts

  OptionList options();
};

/// A vector has one column for each term, with the best term first. Safe on many threads.
class TermVectors {
 public:
  /// Takes the terms that `select_features` takes from a store with this training split.
  static TermVectors fit(std::span<const Text> texts, Labels labels,
                         const TermVectorOptions& options = {});

  explicit TermVectors(Parts parts);

  const Parts& parts() const { return parts_; }
  std::vector<std::string> terms() const;

  /// Each row's entries are in order of column.
  SparseMatrix transform(std::span<const Text> texts) const;

 private:
  Parts parts_;
  Vocabulary vocabulary_;
  Array<std::uint32_t> columns_;  // by the vocabulary's feature
};

}  // namespace fstore
