#include "evaluate/formulas.h"

#include <algorithm>
#include <cmath>

#include "evaluate/ranking.h"

namespace fstore {

double breakeven(std::span<const ScoredLabel> items) {
  std::vector<double> scores(items.size());
  std::ranges::transform(items, scores.begin(), &ScoredLabel::score);
  const auto best = best_positions(scores, std::ranges::count(items, true, &ScoredLabel::right));
  const auto hits = std::ranges::count_if(best, [&](std::uint32_t i) { return items[i].right; });
  return ratio(hits, best.size());
}

std::vector<CalibrationBin> calibration_curve(std::span<const ScoredLabel> items,
                                              std::size_t bins) {
  std::vector<CalibrationBin> curve(bins);
  if (bins == 0) return curve;
  for (const ScoredLabel item : items) {
    const double place = item.score > 0 ? std::min(item.score * bins, bins - 1.0) : 0;
    CalibrationBin& bin = curve[static_cast<std::size_t>(place)];
    ++bin.count;
    bin.probability += item.score;
    bin.precision += item.right ? 1 : 0;
  }
  for (CalibrationBin& bin : curve) {
    bin.probability = ratio(bin.probability, bin.count);
    bin.precision = ratio(bin.precision, bin.count);
  }
  return curve;
}

double expected_calibration_error(std::span<const ScoredLabel> items, std::size_t bins) {
  double error = 0;
  for (const CalibrationBin& bin : calibration_curve(items, bins)) {
    error += bin.count * std::abs(bin.probability - bin.precision);
  }
  return ratio(error, items.size());
}

}  // namespace fstore
