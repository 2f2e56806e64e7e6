#include "learn/adjustment.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "learn/rare_categories.h"
#include "learn/thresholds.h"

namespace fstore {

namespace {

/// Most scores lie near -1, and say nothing of other categories.
double evidence(double score) { return std::clamp(score + 0.5, 0.0, 1.5); }

/// Ridge regression of each category's shortfall from its margin on every category's evidence.
std::vector<float> fit_influences(const Scores& scores, const Labels& truth) {
  constexpr double ridge = 30;
  constexpr std::size_t most_categories = 4000;
  const std::size_t categories = scores.columns();
  if (categories > most_categories)
    fail("a second stage is for at most {} categories", most_categories);
  Eigen::MatrixXd gram = Eigen::MatrixXd::Identity(categories, categories) * ridge;
  Eigen::MatrixXd moments = Eigen::MatrixXd::Zero(categories, categories);
  Eigen::VectorXd evidences(categories);
  Eigen::VectorXd shortfalls(categories);
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    for (std::size_t c = 0; c < categories; ++c) {
      const double sign = truth.has(row, c) ? 1 : -1;
      evidences[c] = evidence(scores[row][c]);
      shortfalls[c] = sign * std::max(0.0, 1 - sign * scores[row][c]);
    }
    for (std::size_t k = 0; k < categories; ++k) {
      if (evidences[k] == 0) continue;
      gram.col(k) += evidences[k] * evidences;
      moments.row(k) += evidences[k] * shortfalls.transpose();
    }
  }
  const Eigen::MatrixXd by_source = gram.llt().solve(moments).transpose();
  return {by_source.data(), by_source.data() + by_source.size()};
}

/// Each category's offset: the common threshold minus the threshold that maximises its own F1,
/// shrunk by n / (n + 100) for a category of n documents.
std::vector<float> fit_offsets(const Scores& scores, const Labels& truth) {
  constexpr double half_trust = 100;
  const double common = fit_thresholds(scores, truth, top_k_floor(scores, truth), 0).others;
  const std::vector<std::uint32_t> sizes = truth.sizes();
  std::vector<float> offsets(scores.columns());
  for (std::uint32_t c = 0; c < offsets.size(); ++c) {
    std::vector<std::pair<double, bool>> ranked;
    for (std::size_t row = 0; row < scores.rows(); ++row) {
      if (scores[row][c] > common - 0.5) ranked.emplace_back(scores[row][c], truth.has(row, c));
    }
    std::ranges::sort(ranked, std::greater());
    double best_f1 = 0;
    double hits = 0;
    for (std::size_t taken = 1; taken < ranked.size(); ++taken) {
      hits += ranked[taken - 1].second ? 1 : 0;
      const double f1 = 2 * hits / (taken + sizes[c]);
      if (f1 <= best_f1) continue;
      best_f1 = f1;
      const double threshold = (ranked[taken - 1].first + ranked[taken].first) / 2;
      offsets[c] = (common - threshold) * sizes[c] / (sizes[c] + half_trust);
    }
  }
  return offsets;
}

Parts fit_on(const AdjustmentOptions& options, Scores scores, const Labels& truth) {
  Parts parts;
  if (options.second_stage) {
    parts.put("influences", fit_influences(scores, truth));
    const Adjustment so_far(parts);
    for (std::size_t row = 0; row < scores.rows(); ++row) so_far.apply(scores[row]);
  }
  if (options.thresholds_by_category == true && !truth.single())
    parts.put("offsets", fit_offsets(scores, truth));
  return parts;
}

Parts cross_fit(const AdjustmentOptions& options, Scores& held_out, const Labels& truth) {
  constexpr std::size_t fewest_rows = 20;
  if (!options.any() || held_out.rows() < fewest_rows) return {};
  Parts parts = fit_on(options, held_out, truth);
  Indices halves[2];
  for (std::uint32_t row = 0; row < held_out.rows(); ++row) halves[row % 2].push_back(row);
  const auto fit_half = [&](const Indices& half) {
    return Adjustment(fit_on(options, held_out.select(half), truth.select(half)));
  };
  const Adjustment for_half[] = {fit_half(halves[1]), fit_half(halves[0])};
  for (std::size_t row = 0; row < held_out.rows(); ++row) for_half[row % 2].apply(held_out[row]);
  return parts;
}

}  // namespace

Adjustment::Adjustment(const Parts& parts) {
  if (parts.has("offsets")) offsets_ = parts.get<float>("offsets");
  if (parts.has("influences")) influences_ = parts.get<float>("influences");
}

void Adjustment::apply(std::span<double> scores) const {
  if (influences_.size() != 0) {
    const std::vector<double> before(scores.begin(), scores.end());
    for (std::size_t k = 0; k < before.size(); ++k) {
      if (evidence(before[k]) == 0) continue;
      const auto influences = influences_.slice(k * scores.size(), scores.size());
      for (std::size_t c = 0; c < scores.size(); ++c)
        scores[c] += influences[c] * evidence(before[k]);
    }
  }
  add_offsets(scores);
}

void Adjustment::add_offsets(std::span<double> scores) const {
  for (std::size_t c = 0; c < scores.size() && offsets_.size() != 0; ++c) scores[c] += offsets_[c];
}

std::vector<Reason> Adjustment::explain(std::span<const double> scores,
                                        std::uint32_t category) const {
  std::vector<Reason> reasons;
  for (std::uint32_t k = 0; k < scores.size() && influences_.size() != 0; ++k) {
    const double share = influences_[k * scores.size() + category] * evidence(scores[k]);
    if (share != 0) reasons.push_back({Reason::Kind::category, k, share});
  }
  if (offsets_.size() != 0) reasons.push_back({Reason::Kind::bias, 0, offsets_[category]});
  return reasons;
}

OptionList AdjustmentOptions::options() {
  static constexpr Choice<bool> kinds[] = {{"common", false}, {"category", true}};
  return {choice_option("thresholds",
                        "svm: in multi-label data, share one threshold (the default), or move each "
                        "category's towards the value with its best F1",
                        thresholds_by_category, kinds),
          flag_option("second-stage", "svm: let the categories' scores correct each other",
                      second_stage)};
}

Parts fit_adjustment(const AdjustmentOptions& options, Scores& held_out, const Labels& truth,
                     std::span<const double> rarities) {
  Parts parts = cross_fit(options, held_out, truth);
  const std::vector<float> shifts = fit_rare_shifts(held_out, truth, rarities);
  if (shifts.empty()) return parts;
  parts.put("offsets", shifts);
  for (std::size_t row = 0; row < held_out.rows(); ++row)
    std::ranges::transform(held_out[row], shifts, held_out[row].begin(), std::plus());
  return parts;
}

}  // namespace fstore
