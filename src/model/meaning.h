#pragma once

#include "learn/dense.h"
#include "model/embedder.h"

namespace fstore {

/// The part of a model that scores a document by its vector. Its scores are added to those of the
/// terms. model/fit_meaning.h describes how it is fitted.
class Meaning {
 public:
  /// `embedder` replaces the one that the parts describe. Throws if it has another encoder.
  Meaning(const Parts& parts, std::size_t categories, const std::optional<Embedder>& embedder);

  const Embedder& embedder() const { return embedder_; }

  /// How much the terms count, from 0 to 1. The vector counts for the rest.
  double share_of_terms() const { return share_of_terms_; }

  /// Takes vectors from `embedder()`. A vector of zeros scores 0 for every category.
  Scores score(Grid<float> vectors) const;

 private:
  Embedder embedder_;
  double share_of_terms_;
  std::size_t categories_;
  Array<float> centre_;
  Array<float> hidden_;
  Array<float> output_;
};

/// The mean of the rows.
std::vector<float> centre_of(const Grid<float>& vectors);

/// Subtracts the centre from each row, and scales it to length 1. This removes what all the texts
/// have in common, which for some encoders is most of a vector.
void recentre(Grid<float>& vectors, std::span<const float> centre);

/// A text whose words are unknown may still be known by its meaning, so only the terms' share of
/// a familiarity can be lost.
inline float familiarity_with_meaning(float of_terms, double share_of_terms) {
  return static_cast<float>(1 - share_of_terms * (1 - of_terms));
}

}  // namespace fstore
