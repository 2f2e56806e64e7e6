#include "learn/off_topic.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "learn/calibration.h"

namespace fstore {

namespace {

// `enough_evidence` is this quantile of the evidence of correctly classified held-out texts.
constexpr double weak_share = 0.085;

double evidence(const OffTopic::Levels& levels, double best, double familiarity) {
  const double height = best - levels.false_score;
  return levels.enough_familiarity > 0 ? height * std::sqrt(std::sqrt(familiarity)) : height;
}

double mean_false_score(const Scores& scores, const Labels& truth) {
  double sum = std::reduce(scores.cells().begin(), scores.cells().end());
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    for (const std::uint32_t category : truth.of_row[row]) sum -= scores[row][category];
  }
  return ratio(sum, scores.cells().size() - truth.of_row.items.size());
}

double enough_familiarity(const std::vector<float>& familiarities) {
  return familiarities.empty() ? 0 : std::max(usual_level(familiarities), 1e-6);
}

}  // namespace

double usual_level(std::vector<float> values) {
  const auto level = values.begin() + std::min<std::size_t>(30, values.size() * 15 / 100);
  std::ranges::nth_element(values, level);
  return std::min<double>(*level, highest_usual_level);
}

OffTopic::OffTopic(const Parts& parts) : levels_(optional_items<Levels>(parts, "off_topic")) {}

double OffTopic::ceiling(double best_score, double familiarity) const {
  if (levels_.empty()) return 1;
  const Levels& levels = levels_[0];
  double reached = evidence(levels, best_score, familiarity) / levels.enough_evidence;
  if (levels.enough_familiarity > 0)
    reached = std::min(reached, familiarity / levels.enough_familiarity);
  return 1 - (1 - levels.even_share) * std::clamp(1 - reached, 0.0, 1.0);
}

void fit_off_topic(const Scores& held_out, const Labels& truth, Parts& parts) {
  OffTopic::Levels levels{
      .false_score = mean_false_score(held_out, truth),
      .enough_familiarity = enough_familiarity(held_out.familiarities),
      .even_share = truth.single() ? 1.0 / std::max<std::size_t>(held_out.columns(), 2) : 0.5};
  std::vector<double> amounts;
  for (std::size_t row = 0; row < held_out.rows(); ++row) {
    const auto own = held_out[row];
    const auto best = std::ranges::max_element(own);
    if (truth.has(row, best - own.begin()))
      amounts.push_back(evidence(levels, *best, held_out.familiarity(row)));
  }
  if (amounts.empty()) return;
  const auto enough = amounts.begin() + static_cast<std::size_t>(weak_share * amounts.size());
  std::ranges::nth_element(amounts, enough);
  levels.enough_evidence = *enough;
  if (levels.enough_evidence > 0) parts.put("off_topic", std::vector{levels});
}

}  // namespace fstore
