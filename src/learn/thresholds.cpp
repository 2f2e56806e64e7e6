#include "learn/thresholds.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "evaluate/formulas.h"

namespace fstore {

namespace {

/// A threshold, with the counts of correct labels and of all labels above it.
struct Passed {
  double threshold;
  double right = 0;
  double all = 0;
};

/// Finds the threshold with the greatest 2·right - price·all. `ranked` is in falling order of
/// score, and whatever was left out of it is below `floor`.
Passed best_threshold(std::span<const ScoredLabel> ranked, double price, double floor) {
  Passed best{ranked.empty() ? floor : ranked.front().score};
  double right = 0;
  for (std::size_t taken = 1; taken <= ranked.size(); ++taken) {
    const ScoredLabel last = ranked[taken - 1];
    right += last.right ? 1 : 0;
    if (2 * right - price * taken <= 2 * best.right - price * best.all) continue;
    const double next = taken < ranked.size() ? ranked[taken].score : last.score;
    if (taken < ranked.size() && next == last.score) continue;
    const double threshold =
        std::min(std::midpoint(last.score, next), std::nextafter(last.score, -infinity));
    best = {threshold, right, static_cast<double>(taken)};
  }
  return best;
}

}  // namespace

double top_k_floor(const Scores& scores, const Labels& truth) {
  const std::size_t count = 2 * truth.of_row.items.size() + truth.rows();
  std::vector<double> highest;
  double floor = -infinity;
  const auto prune = [&] {
    if (highest.size() <= count) return;
    std::ranges::nth_element(highest, highest.begin() + count - 1, std::greater());
    highest.resize(count);
    floor = highest.back();
  };
  for (const double score : scores.cells()) {
    if (!(score > floor)) continue;
    highest.push_back(score);
    if (highest.size() == 2 * count) prune();
  }
  prune();
  return floor;
}

Thresholds fit_thresholds(const Scores& scores, const Labels& truth, double floor,
                          double natural_threshold) {
  std::vector<ScoredLabel> bests;
  std::vector<ScoredLabel> others;
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    const auto own = scores[row];
    const std::size_t best = std::ranges::max_element(own) - own.begin();
    for (std::uint32_t category = 0; category < own.size(); ++category) {
      if (category != best && own[category] <= floor) continue;
      (category == best ? bests : others).push_back({own[category], truth.has(row, category)});
    }
  }
  std::ranges::sort(bests, std::greater(), &ScoredLabel::score);
  std::ranges::sort(others, std::greater(), &ScoredLabel::score);

  // F1 = 2·right / (all + positives) is highest where 2·right - F1·all is, and that sum splits by
  // list. So solve with the last F1 as the price until it stops rising (Dinkelbach, 1967).
  const double positives = truth.of_row.items.size();
  const auto solve = [&](std::span<const ScoredLabel> first, std::span<const ScoredLabel> second) {
    for (double price = 0;;) {
      const Passed a = best_threshold(first, price, floor);
      const Passed b = best_threshold(second, price, floor);
      const double reached = ratio(2 * (a.right + b.right), a.all + b.all + positives);
      if (reached <= price)
        return Thresholds{a.threshold,
                          b.all > 0 ? b.threshold : std::max(b.threshold, natural_threshold)};
      price = reached;
    }
  };
  const Thresholds apart = solve(bests, others);
  if (apart.best <= apart.others) return apart;

  std::vector<ScoredLabel> pooled(bests.size() + others.size());
  std::ranges::merge(bests, others, pooled.begin(), std::greater(), &ScoredLabel::score,
                     &ScoredLabel::score);
  const double threshold = solve(pooled, {}).best;
  return {threshold, threshold};
}

}  // namespace fstore
