#pragma once

#include "learn/learner.h"

namespace fstore {

/// The columns that each category may use, in any order. One that is listed twice counts once.
struct CategoryColumns {
  Ragged<std::uint32_t> own;  // a row per category
  std::vector<std::uint32_t> shared;
};

/// Fits `inner` one-vs-rest on each category's own columns, with each row L2-normalised over those
/// columns. Weights and explanations use the original column numbers, and apply to the normalised
/// values. The parts store the columns, so `columns` may be omitted when only opening a model.
std::unique_ptr<Learner> make_per_category(std::unique_ptr<Learner> inner,
                                           const CategoryColumns& columns = {});

}  // namespace fstore
