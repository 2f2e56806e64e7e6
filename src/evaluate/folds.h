#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/labels.h"

namespace fstore {

/// Deals the rows into `count` folds, each with about its share of every category. Rows with the
/// same value in `groups`, such as a hash of the text, share a fold, so with few groups some folds
/// are empty. The order of the rows plays no part. Each fold's rows are ascending.
std::vector<Indices> stratified_folds(const Labels& labels, std::span<const std::uint64_t> groups,
                                      std::size_t count, std::uint64_t seed = 0);

/// The rows below `count` that are not among the ascending `rows`.
Indices other_rows(std::size_t count, std::span<const std::uint32_t> rows);

}  // namespace fstore
