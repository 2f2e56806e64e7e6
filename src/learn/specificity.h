#pragma once

#include <optional>

#include "base/labels.h"
#include "features/parts.h"
#include "features/sparse_matrix.h"

// A text's features are scaled to unit length, so a text of nothing but words like "the" can score
// as high as any other. Such words are recognised by their spread over the categories, because in a
// small training set they are no more frequent than the words that name a topic.
//
// A word's specificity is the chance that two training documents with that word are in the same
// category, with every category weighted equally. It is rescaled so that an even spread gives 0 and
// a single category gives 1, and is discounted if the word has few documents. A text's specificity
// is that of its most specific word.

namespace fstore {

class Specificity {
 public:
  /// If the parts have no specificities, every factor is 1.
  explicit Specificity(const Parts& parts);

  /// What to multiply a text's familiarity by. It is 1 if the text is as specific as nearly all
  /// held-out texts, and otherwise the fourth power of the share of that level which it reaches.
  float factor(SparseRow features) const;

 private:
  std::optional<Array<std::uint8_t>> reached_;  // by word, in 255ths of the level
};

/// Adds the specificities to `parts`, if the held-out rows have any. The first `words` columns of
/// the matrix are single words, and they come first in each row.
void fit_specificity(const SparseMatrix& matrix, std::size_t words, const Labels& labels,
                     const Indices& held_out, Parts& parts);

}  // namespace fstore
