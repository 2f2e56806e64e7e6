#pragma once

#include <vector>

#include "terms/contingency.h"
#include "terms/terms.h"
#include "text/dataset.h"

namespace fstore {

/// A possible label leak: a term found in much of one category and hardly anywhere else.
struct Giveaway {
  TermRef term;  // valid while the dataset lives
  std::uint32_t category;
  Counts counts;
  double score;  // its coverage of the category, times its sureness (see giveaways.cpp)
};

/// Returns giveaways of up to three words, best first. A term that mostly occurs in the same
/// documents as better terms is dropped, so a header or a signature is listed once.
std::vector<Giveaway> find_giveaways(Dataset& training, const Analysis& analysis);

}  // namespace fstore
