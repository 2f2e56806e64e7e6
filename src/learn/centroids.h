#pragma once

#include "base/labels.h"
#include "learn/dense.h"

// Categories as the mean directions of their examples' vectors. Every vector has length 1.

namespace fstore {

/// The sum of the vectors of each category's examples among `rows`.
Grid<float> vector_sums(const Grid<float>& vectors, const Labels& labels, const Indices& rows);

/// The cosine of each vector with each row of `sums`.
Scores cosines(MatrixView vectors, Grid<float> sums);

/// For each category, the unlabelled vectors that surely belong to it, the surest first.
///
/// The centroids start from `sums`, of `sizes` examples each, and move by soft k-means. The vectors
/// that a category attracts weigh at most as much as four examples, so many labels outweigh them. A
/// category then keeps the 60% of its vectors that have the widest lead over the next centroid.
///
/// A category that is rare or absent must not take over part of a common one. Its prior is
/// therefore in proportion to its examples, and it moves less if it attracts few vectors.
std::vector<Indices> pseudo_labels(const Grid<float>& sums, std::span<const std::uint32_t> sizes,
                                   MatrixView unlabelled);

}  // namespace fstore
