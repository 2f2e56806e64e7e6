#include "evaluate/ranking.h"

#include <algorithm>
#include <cmath>

#include "base/labels.h"

namespace fstore {

std::vector<std::uint32_t> best_positions(std::span<const double> scores, std::size_t count) {
  const auto better = [&](std::uint32_t a, std::uint32_t b) {
    if (scores[a] < scores[b]) return false;
    if (scores[a] > scores[b]) return true;
    if (std::isnan(scores[a]) != std::isnan(scores[b])) return std::isnan(scores[b]);
    return a < b;
  };
  Indices best = all_rows(std::min(count, scores.size()));
  if (best.empty()) return best;
  // With the worst score on top of the heap, one comparison rejects most candidates.
  std::ranges::make_heap(best, better);
  double worst = scores[best.front()];
  for (std::uint32_t position = best.size(); position < scores.size(); ++position) {
    if (scores[position] <= worst || std::isnan(scores[position])) continue;
    // Replace the top, and sift down.
    std::size_t at = 0;
    for (std::size_t child = 1; child < best.size(); child = 2 * at + 1) {
      if (child + 1 < best.size() && better(best[child], best[child + 1])) ++child;
      if (!better(position, best[child])) break;
      best[at] = best[child];
      at = child;
    }
    best[at] = position;
    worst = scores[best.front()];
  }
  std::ranges::sort_heap(best, better);
  return best;
}

std::vector<double> category_scores(const Scores& scores, std::size_t category) {
  std::vector<double> column(scores.rows());
  for (std::size_t row = 0; row < scores.rows(); ++row) column[row] = scores[row][category];
  return column;
}

}  // namespace fstore
