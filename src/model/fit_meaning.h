#pragma once

#include "learn/name_examples.h"
#include "model/embedder.h"
#include "model/held_out.h"

// Up to three small networks learn from the vectors:
//
//   flexible      from the labelled texts and the categories' names, which suits fine distinctions
//   smooth        from the same with 90% dropout, which makes it nearly linear and suits sentiment
//   self-trained  also from unlabelled texts, which learn/centroids.h gives labels
//
// Their held-out scores, and those of the terms, decide how much each counts (learn/stacking.h).
// The networks are then joined into one.

namespace fstore {

/// The vectors of some labelled documents, then of their categories' names, then of unlabelled
/// documents. All are centred on their mean.
struct VectorExamples {
  VectorExamples(const Embedder& embedder, const Dataset& training, const NameExamples& names,
                 const Dataset* unlabelled = nullptr);

  /// The rows that have labels, apart from those held out.
  Indices labelled_without(const Indices& held_out) const;

  Grid<float> vectors;
  std::vector<float> centre;
  Labels labels;  // of the documents and the names
};

/// The unlabelled documents that are worth learning from: a bounded sample of distinct texts, none
/// of them a copy of a training text. There are none if every category has enough labels, or if the
/// documents may have several labels each.
std::shared_ptr<Dataset> unlabelled_sample(
    const Dataset& training, const std::function<std::shared_ptr<Dataset>()>& unlabelled);

/// Returns the parts that `Meaning` reads, and adds the networks to the held-out scores of `fit`.
/// If the vectors add nothing to the terms, it returns no parts and changes nothing.
Parts fit_meaning(const Embedder& embedder, const Dataset& training, const NameExamples& names,
                  const Dataset& unlabelled, std::uint32_t seed, HeldOutFit& fit);

}  // namespace fstore
