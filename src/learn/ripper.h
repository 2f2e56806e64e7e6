#pragma once

#include <vector>

#include "base/random.h"
#include "learn/rule_search.h"

namespace fstore {

/// Learns rules that together cover the positives and few negatives, after RIPPER (Cohen, 1995):
/// grow each rule on two thirds of the documents and prune it on the rest, stop by description
/// length, then run `passes` optimisation passes. Returns no rules if all rows are positive.
std::vector<Conjunction> learn_rule_set(RuleSearch& search, const RowSet& positives,
                                        std::size_t features, std::size_t passes, Random random);

}  // namespace fstore
