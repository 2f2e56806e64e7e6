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

/// The first occurrences of the terms that contribute most for, or against, a category, strongest
/// first. Terms that overlap an earlier passage or are much weaker than the first are skipped.
std::vector<Passage> discriminative_passages(const Explanation& explanation, std::uint32_t category,
                                             Pull pull, std::size_t most);

}  // namespace fstore
