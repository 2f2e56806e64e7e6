#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/labels.h"
#include "text/corpus.h"

namespace fstore {

/// The part of the data that a document is in. Of two copies, the original is the one that comes
/// first in this order, or else the one with the lower row.
enum class Side : std::uint8_t { training, held_out, elsewhere, unlabelled };

struct Copy {
  std::uint32_t row;
  std::uint32_t original;
  double similarity;  // the Jaccard index of their sets of adjacent stem pairs
  bool straddles;     // a held-out copy of a training document
  bool labels_differ;
  std::uint32_t group_size = 0;  // the documents linked to it by copying, itself included
};

/// Lists each document that has at least `least_similarity` to an earlier one, paired with its most
/// serious match. The order is: `straddles` and `labels_differ`, `straddles` only, `labels_differ`
/// only, the rest. Groups are interleaved within each class. Texts with no stems are ignored.
///
/// Identical texts are always found, and a pair at `least_similarity` with probability about 99.8%.
/// The work per document is bounded, however many documents are alike.
std::vector<Copy> find_copies(const Corpus& corpus, const Labels& labels,
                              std::span<const Side> sides, double least_similarity);

}  // namespace fstore
