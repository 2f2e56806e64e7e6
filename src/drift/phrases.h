#pragma once

#include "drift/groups.h"

namespace fstore {

/// Names each group by a few phrases, as its texts write them. They are the terms of highest G²
/// novelty against all the other texts, among those that a fair share of the group holds.
std::vector<std::vector<std::string>> phrases_of(std::span<const TextGroup> groups,
                                                 std::span<const Text> texts,
                                                 const Analysis& analysis);

}  // namespace fstore
