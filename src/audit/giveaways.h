#pragma once

#include <vector>

#include "terms/contingency.h"
#include "terms/terms.h"
#include "text/dataset.h"

namespace fstore {

/// A term that is found in much of one category and hardly anywhere else.
struct Giveaway {
  TermRef term;  // valid while the dataset lives
  std::uint32_t category;
  Counts counts;
  double score;  // the share of the category that it covers, times how sure a sign it is
};

/// Among the terms of up to three words; best first. A term that mostly marks the same documents as
/// better ones is left out, so a header or a signature is listed once.
std::vector<Giveaway> find_giveaways(Dataset& training, const Analysis& analysis);

}  // namespace fstore
