#include "audit/discriminative.h"

#include <algorithm>

namespace fstore {

std::vector<Passage> discriminative_passages(const Explanation& explanation, std::uint32_t category,
                                             Pull pull, std::size_t most) {
  std::vector<Passage> passages;
  double strongest = 0;
  for (const Cause& cause : explanation.causes(category)) {
    const double strength = pull == Pull::towards ? cause.contribution : -cause.contribution;
    if (cause.findings.empty() || strength <= strongest / 5) continue;
    if (passages.size() == most) break;
    strongest = std::max(strongest, strength);
    const Vectorizer::Finding& first = cause.findings[0];
    const auto overlaps = [&](const Passage& other) {
      return other.field == first.field && other.place.begin < first.place.end &&
             first.place.begin < other.place.end;
    };
    if (std::ranges::none_of(passages, overlaps)) passages.push_back({first.field, first.place});
  }
  return passages;
}

}  // namespace fstore
