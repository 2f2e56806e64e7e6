#pragma once

#include "learn/learner.h"

namespace fstore {

namespace option {
constexpr Flag rule_passes{"rule-passes", "N", "rules: how often to try to better each rule", "2"};
}  // namespace option

const FlagList& rules_options();

constexpr double rules_natural_threshold = 0;

/// Learns for each category rules over which features a document has; their values play no part.
/// The score is the log odds of the most precise rule that the document meets, or else of the
/// training documents that met none: ln((right + ½) / (wrong + ½)).
std::unique_ptr<Learner> make_rules(const Options& options);

}  // namespace fstore
