#pragma once

#include "model/recipe.h"

namespace fstore {

/// The blocks that suit the training texts' number, length and script. Each weight is a continuous
/// function of those, so one more document never changes the model much. docs/tuning.md has the
/// formulas. The recipe's learner and weighting must be completed.
std::vector<BlockSpec> default_blocks(const Recipe& recipe, const Analysis& analysis,
                                      Dataset& training);

}  // namespace fstore
