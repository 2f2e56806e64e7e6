#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/dataset.h"

namespace fstore {

/// Splits the rows into `count` stratified folds. Rows with the same value in `groups`, such as a
/// hash of the text, go to the same fold, so some folds are empty if there are few groups. The
/// result does not depend on the order of the rows. Each fold's rows are ascending.
std::vector<Indices> stratified_folds(const Labels& labels, std::span<const std::uint64_t> groups,
                                      std::size_t count, std::uint64_t seed = 0);

/// A split of the training rows: fit on `kept`, and score on `held_out`.
struct Fold {
  Indices kept;
  Indices held_out;
};

/// The folds for hold-out, cross-validation and tuning. They are stratified, and keep copies of a
/// text together. There are fewer than `count` folds if there are few distinct texts.
std::vector<Fold> make_folds(const Dataset& training, std::size_t count, std::uint64_t seed);

/// The rows below `count` that are not among the ascending `rows`.
Indices other_rows(std::size_t count, std::span<const std::uint32_t> rows);

}  // namespace fstore
