#pragma once

#include <vector>

#include "base/grid.h"
#include "base/labels.h"

// A classifier that has seen 30 documents of one category and 30,000 of another ranks new ones
// well, but hardly ever scores the rare category highest. Raising its score puts that right.

namespace fstore {

/// For each category, ln(the size of the largest category / (6 × its own size)), or 0 if that is
/// negative. A category is called rare if its rarity is above 0.
std::vector<double> rarities(const Labels& labels);

/// Whether these held-out rows have labels enough to fit decisions on: a hundred, and a hundred of
/// rare categories if single-label data has any.
bool enough_held_out(const Labels& training, std::span<const std::uint32_t> held_out);

/// What to add to each category's score in single-label data: its rarity times one factor, as in
/// logit adjustment (Menon et al., 2021). The factor is the one with the best sum of accuracy and
/// macro-F1 on the held-out scores. The result is empty if no shift helps.
std::vector<float> fit_rare_shifts(const Scores& held_out, const Labels& truth,
                                   std::span<const double> rarities);

}  // namespace fstore
