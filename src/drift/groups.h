#pragma once

#include "text/dataset.h"

// A group starts from a term that is far more frequent among the batch's poorly fitting texts than
// among those of the reference. It then takes the texts near its centroid, for as long as the batch
// has three times as many of them as the reference would suggest.

namespace fstore {

struct TextGroup {
  Indices rows;  // the most typical first
  double p;      // of the term that it started from, corrected for the number of terms
};

/// Finds groups among the first `batch_rows` of the corpus, whose other rows are the reference.
/// `fits_poorly` has a value for every row. No row is in two groups.
std::vector<TextGroup> find_groups(const Corpus& corpus, std::size_t batch_rows,
                                   const std::vector<bool>& fits_poorly);

}  // namespace fstore
