#pragma once

#include "learn/learner.h"

namespace fstore {

namespace option {
constexpr Flag neighbours{"neighbours", "K", "knn: how many training documents vote", "30"};
}  // namespace option

const FlagList& knn_options();

constexpr double knn_natural_threshold = 0;

/// Scores Σ y·cosine over the K nearest training documents, y being 1 for one in the category and
/// -1 for the others. Among equally near documents the earlier count. A document that shares no
/// feature with any scores -K: with the empty sum it would outrank every document that has a
/// minority of votes. `explain` gives the neighbours, nearest first.
std::unique_ptr<Learner> make_knn(const Options& options);

}  // namespace fstore
