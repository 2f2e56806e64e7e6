#pragma once

#include <vector>

#include "base/grid.h"
#include "base/labels.h"

// A classifier trained on 30 documents of one category and 30,000 of another ranks new documents
// well, but almost never predicts the rare category. Adding a shift to its score corrects this.

namespace fstore {

/// For each category, ln(the size of the largest category / (6 × its own size)), or 0 if that is
/// negative. A category is called rare if its rarity is above 0.
std::vector<double> rarities(const Labels& labels);

/// Whether the held-out rows have enough labels to fit thresholds and calibration. That takes 100
/// labels, which must be of rare categories if the data is single-label and has any.
bool enough_held_out(const Labels& training, std::span<const std::uint32_t> held_out);

/// What to add to each category's score in single-label data: its rarity times one factor, as in
/// logit adjustment (Menon et al., 2021). The factor is the one with the best sum of accuracy and
/// macro-F1 on the held-out scores. The result is empty if no shift helps.
std::vector<float> fit_rare_shifts(const Scores& held_out, const Labels& truth,
                                   std::span<const double> rarities);

}  // namespace fstore
