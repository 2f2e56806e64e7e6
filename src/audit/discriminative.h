#pragma once

#include <vector>

#include "model/explanation.h"

namespace fstore {

/// A few words of a document.
struct Passage {
  Field field;
  Place place;
};

enum class Pull { towards, away };

/// Where the terms first occur that pull hardest towards a category, or away from it: strongest
/// first, none overlapping another, and none much weaker than the first.
std::vector<Passage> discriminative_passages(const Explanation& explanation, std::uint32_t category,
                                             Pull pull, std::size_t most);

}  // namespace fstore
