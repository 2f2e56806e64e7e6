#include "learn/rare_categories.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/numbers.h"
#include "base/ragged.h"

namespace fstore {

namespace {

bool any_rare(std::span<const double> rarities) {
  return std::ranges::any_of(rarities, [](double rarity) { return rarity > 0; });
}

/// For each row, the categories that could win under some shift factor: those that outscore every
/// rarer category. The last one in each row wins when there is no shift.
Ragged<std::uint32_t> possible_winners(const Scores& scores, std::span<const double> rarities) {
  Indices rarest_first = all_rows(scores.columns());
  std::ranges::stable_sort(rarest_first, std::greater(),
                           [&](std::uint32_t category) { return rarities[category]; });
  Ragged<std::uint32_t> winners;
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    double highest = -HUGE_VAL;
    for (const std::uint32_t category : rarest_first) {
      if (scores[row][category] <= highest) continue;
      highest = scores[row][category];
      winners.items.push_back(category);
    }
    winners.end_row();
  }
  return winners;
}

/// The factor at which 90% of the documents that lose to a more common category catch up with it.
double factor_to_catch_up(const Scores& scores, const Labels& truth,
                          const Ragged<std::uint32_t>& winners, std::span<const double> rarities) {
  std::vector<double> factors;
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    const std::uint32_t own = truth.of_row[row][0];
    const std::uint32_t best = winners[row].back();
    if (rarities[own] > rarities[best])
      factors.push_back((scores[row][best] - scores[row][own]) / (rarities[own] - rarities[best]));
  }
  if (factors.empty()) return 0;
  std::ranges::sort(factors);
  return factors[factors.size() * 9 / 10];
}

/// Accuracy plus macro-F1.
double merit(const Scores& scores, const Labels& truth, const Ragged<std::uint32_t>& winners,
             std::span<const double> rarities, double factor) {
  std::vector<double> right(scores.columns());
  std::vector<double> assigned(scores.columns());
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    const std::uint32_t best = std::ranges::max(winners[row], {}, [&](std::uint32_t category) {
      return scores[row][category] + factor * rarities[category];
    });
    assigned[best] += 1;
    right[best] += best == truth.of_row[row][0] ? 1 : 0;
  }
  const std::vector<std::uint32_t> sizes = truth.sizes();
  double sum = 0;
  for (std::size_t c = 0; c < sizes.size(); ++c)
    sum += right[c] / scores.rows() + ratio(2 * right[c], assigned[c] + sizes[c]) / sizes.size();
  return sum;
}

}  // namespace

std::vector<double> rarities(const Labels& labels) {
  const std::vector<std::uint32_t> sizes = labels.sizes();
  const double largest = sizes.empty() ? 0 : std::ranges::max(sizes);
  std::vector<double> result;
  result.reserve(sizes.size());
  for (const std::uint32_t size : sizes)
    result.push_back(std::log(std::max(1.0, largest / (6.0 * std::max(size, 1U)))));
  return result;
}

bool enough_held_out(const Labels& training, std::span<const std::uint32_t> held_out) {
  constexpr std::size_t enough = 100;
  const std::vector<double> rarity = rarities(training);
  const bool only_rare = training.single() && any_rare(rarity);
  std::size_t count = 0;
  for (const std::uint32_t row : held_out) {
    for (const std::uint32_t category : training.of_row[row])
      count += !only_rare || rarity[category] > 0 ? 1 : 0;
  }
  return count >= enough;
}

std::vector<float> fit_rare_shifts(const Scores& held_out, const Labels& truth,
                                   std::span<const double> rarities) {
  if (!any_rare(rarities) || !truth.single()) return {};
  const Ragged<std::uint32_t> winners = possible_winners(held_out, rarities);
  constexpr int steps = 60;
  const double step = 1.5 * factor_to_catch_up(held_out, truth, winners, rarities) / steps;
  std::vector<double> merits;
  merits.reserve(steps + 1);
  for (int i = 0; i <= steps; ++i)
    merits.push_back(merit(held_out, truth, winners, rarities, i * step));

  // The merits are noisy with few documents, so smooth them over neighbouring factors.
  constexpr int reach = 4;
  double best_merit = 0;
  double factor = 0;
  for (int i = 0; i <= steps; ++i) {
    double sum = 0;
    for (int near = -reach; near <= reach; ++near)
      sum += (reach + 1 - std::abs(near)) * merits[std::clamp(i + near, 0, steps)];
    if (sum <= best_merit) continue;
    best_merit = sum;
    factor = i * step;
  }
  if (factor == 0) return {};

  // With two classes, centre the shifts so that one score stays the negative of the other.
  const double centre = rarities.size() == 2 ? (rarities[0] + rarities[1]) / 2 : 0;
  std::vector<float> shifts;
  for (const double rarity : rarities) shifts.push_back(factor * (rarity - centre));
  return shifts;
}

}  // namespace fstore
