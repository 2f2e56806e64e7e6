#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/dataset.h"

namespace fstore {

/// Deals the rows into `count` folds, each with about its share of every category. Rows with the
/// same value in `groups`, such as a hash of the text, share a fold, so with few groups some folds
/// are empty. The order of the rows plays no part. Each fold's rows are ascending.
std::vector<Indices> stratified_folds(const Labels& labels, std::span<const std::uint64_t> groups,
                                      std::size_t count, std::uint64_t seed = 0);

/// The training rows in two parts, so that a fit on one can be scored on the other.
struct Fold {
  Indices kept;
  Indices held_out;
};

/// The validation scheme of the hold-out, cross-validation and tuning: stratified folds in which
/// copies of a text stay together. With few distinct texts there are fewer than `count`.
std::vector<Fold> make_folds(const Dataset& training, std::size_t count, std::uint64_t seed);

/// The rows below `count` that are not among the ascending `rows`.
Indices other_rows(std::size_t count, std::span<const std::uint32_t> rows);

}  // namespace fstore
