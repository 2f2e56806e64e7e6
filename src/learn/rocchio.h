#pragma once

#include "learn/learner.h"

namespace fstore {

namespace option {
constexpr Flag rocchio_beta{"rocchio-beta", "X",
                            "rocchio: weight of the mean of a category's documents", "16"};
constexpr Flag rocchio_gamma{"rocchio-gamma", "X",
                             "rocchio: weight of the mean of the other documents", "4"};
}  // namespace option

const FlagList& rocchio_options();

/// Cosines have no natural cut. This one only serves stores too small to fit their own.
constexpr double rocchio_natural_threshold = 0.25;

/// A category's profile is beta × the mean of its documents - gamma × the mean of the others, with
/// negative weights set to 0. The score is the cosine of document and profile.
std::unique_ptr<Learner> make_rocchio(const Options& options);

}  // namespace fstore
