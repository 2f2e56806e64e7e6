#include "audit/doubts.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "evaluate/ranking.h"

namespace fstore {

Doubt doubt_of(std::int64_t document_id, const Decision& decision, const Scores& scores,
               std::size_t row) {
  if (decision.single_label()) {
    const Indices best = best_positions(scores[row], 2);
    return {document_id, best.front(),
            std::exp(scores[row][best.back()] - scores[row][best.front()])};
  }
  std::vector<double> chances(scores.columns());
  decision.probabilities(scores, row, chances);
  for (double& chance : chances) chance = 1 - std::abs(2 * chance - 1);
  const std::uint32_t nearest = best_positions(chances, 1).front();
  return {document_id, nearest, chances[nearest]};
}

void rank_doubts(std::vector<Doubt>& doubts) {
  constexpr double crowding = 0.05;
  const auto sort = [&] {
    std::ranges::stable_sort(doubts, {}, [](const Doubt& doubt) { return -doubt.score; });
  };
  sort();
  std::map<std::uint32_t, std::size_t> earlier;
  for (Doubt& doubt : doubts) doubt.score /= 1 + crowding * earlier[doubt.category]++;
  sort();
}

bool is_random_turn(std::size_t position, double share) {
  constexpr double rounding = 1e-9;
  const auto due = [&](std::size_t count) { return std::floor(count * share + rounding); };
  return due(position + 1) > due(position);
}

}  // namespace fstore
