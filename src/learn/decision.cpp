#include "learn/decision.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "base/error.h"
#include "base/parallel.h"
#include "evaluate/ranking.h"
#include "learn/rare_categories.h"

namespace fstore {

namespace {

constexpr std::size_t fewest_labels_for_thresholds = 10;
constexpr std::size_t rows_per_task = 256;

bool every_row_labelled(const Labels& labels) {
  return std::ranges::adjacent_find(labels.of_row.starts) == labels.of_row.starts.end();
}

Thresholds choose_thresholds(const Scores& held_out, const Labels& truth, const Labels& training,
                             double floor, double natural_threshold, bool fitted) {
  if (training.single()) return {-infinity, infinity};
  if (fitted && truth.of_row.items.size() >= fewest_labels_for_thresholds) {
    return fit_thresholds(held_out, truth, floor, natural_threshold);
  }
  return {every_row_labelled(training) ? -infinity : natural_threshold, natural_threshold};
}

std::vector<AssignedLabel> assigned_labels(const Decision& decision, const Scores& held_out,
                                           const Labels& truth) {
  std::vector<std::vector<AssignedLabel>> pieces(held_out.rows() / rows_per_task + 1);
  parallel_ranges(held_out.rows(), rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (const Verdict& verdict : decision.verdicts(held_out, row)) {
        pieces[begin / rows_per_task].push_back({verdict.probability, verdict.ceiling,
                                                 verdict.category,
                                                 truth.has(row, verdict.category)});
      }
    }
  });
  std::vector<AssignedLabel> labels;
  for (const auto& piece : pieces) labels.insert(labels.end(), piece.begin(), piece.end());
  return labels;
}

double even_chance(std::size_t categories) { return 1.0 / std::max<std::size_t>(categories, 2); }

}  // namespace

bool says_nothing(std::span<const double> scores) {
  return std::ranges::all_of(scores, [](double score) { return score == 0; });
}

Decision::Decision(const Parts& parts)
    : single_label_(parts.get<std::uint8_t>("single_label")[0] != 0),
      thresholds_(parts.get<Thresholds>("cuts")[0]),
      calibration_(parts),
      off_topic_(parts),
      precisions_(parts) {}

std::size_t Decision::assigned_count(std::span<const double> scores) const {
  if (says_nothing(scores)) return 0;
  if (single_label_) return std::min<std::size_t>(1, scores.size());
  const auto above = [&](double threshold) -> std::size_t {
    return std::ranges::count_if(scores, [&](double score) { return score > threshold; });
  };
  const std::size_t count = above(thresholds_.others);
  if (count > 1 && count == scores.size()) {
    // A negative threshold can admit all the categories that have no evidence, as when kNN finds
    // only a few distant neighbours. Those categories tie for the lowest score, and are dropped.
    const double lowest = std::ranges::min(scores);
    const std::size_t tied = std::ranges::count(scores, lowest);
    if (tied > 1 && lowest <= 0) return count - tied;
  }
  return count > 0 ? count : std::min<std::size_t>(1, above(thresholds_.best));
}

std::vector<std::uint32_t> Decision::assigned(std::span<const double> scores) const {
  return best_positions(scores, assigned_count(scores));
}

Ragged<std::uint32_t> Decision::assign_all(const Scores& scores) const {
  Ragged<std::uint32_t> labels;
  for (std::size_t row = 0; row < scores.rows(); ++row) labels.add_row(assigned(scores[row]));
  return labels;
}

void Decision::probabilities(const Scores& scores, std::size_t row, std::span<double> out) const {
  const auto own = scores[row];
  if (says_nothing(own)) {
    std::ranges::fill(out, even_chance(own.size()));
    return;
  }
  const std::uint32_t best = best_positions(own, 1)[0];
  const double ceiling = off_topic_.ceiling(own[best], scores.familiarity(row));
  calibration_.apply(own, best, ceiling, single_label_, out);
}

std::vector<Verdict> Decision::verdicts(const Scores& all_scores, std::size_t row,
                                        std::size_t at_least) const {
  const auto scores = all_scores[row];
  const std::size_t count = assigned_count(scores);
  const std::size_t wanted = std::min(std::max(count, at_least), scores.size());
  if (wanted == 0) return {};
  const Indices ranked = best_positions(scores, std::max<std::size_t>(wanted, 2));
  const double ceiling = off_topic_.ceiling(scores[ranked[0]], all_scores.familiarity(row));

  // Multi-label probabilities need only the scores at the top.
  std::vector<double> rivals;
  for (const std::uint32_t category : ranked) rivals.push_back(scores[category]);
  if (single_label_) rivals.assign(scores.begin(), scores.end());
  std::vector<double> chances(rivals.size());
  calibration_.apply(rivals, ranked[0], ceiling, single_label_, chances);
  if (says_nothing(scores)) std::ranges::fill(chances, even_chance(scores.size()));

  std::vector<Verdict> result;
  for (std::size_t rank = 0; rank < wanted; ++rank) {
    const std::uint32_t category = ranked[rank];
    result.push_back({category, scores[category], chances[single_label_ ? category : rank],
                      rank < count, ceiling});
  }
  return result;
}

bool Decision::meets(const Verdict& verdict, double precision) const {
  return verdict.ceiling >= precision &&
         precisions_.meets(verdict.category, verdict.probability, precision);
}

Parts fit_decision(const Scores& held_out, const Labels& held_out_truth, const Labels& training,
                   double natural_threshold, bool with_fitted_thresholds) {
  if (!std::ranges::all_of(held_out.cells(), [](double score) { return std::isfinite(score); })) {
    fail("the learner gave a score that is not a finite number; look for huge feature values");
  }
  const double floor = top_k_floor(held_out, held_out_truth);
  Thresholds thresholds{};
  Parts parts;
  alongside(
      [&] {
        parts =
            fit_calibration(held_out, held_out_truth, rarities(training), floor, natural_threshold);
      },
      [&] {
        thresholds = choose_thresholds(held_out, held_out_truth, training, floor, natural_threshold,
                                       with_fitted_thresholds);
      });
  parts.put("single_label", std::vector<std::uint8_t>{training.single()});
  parts.put("cuts", std::vector{thresholds});
  fit_off_topic(held_out, held_out_truth, parts);
  fit_precisions(assigned_labels(Decision(parts), held_out, held_out_truth), held_out.columns(),
                 parts);
  return parts;
}

Ragged<std::uint32_t> assign_proportionally(const Scores& scores, std::span<const double> shares) {
  std::vector<std::vector<std::uint32_t>> of_row(scores.rows());
  for (std::uint32_t category = 0; category < scores.columns(); ++category) {
    const auto count = static_cast<std::size_t>(std::llround(shares[category] * scores.rows()));
    for (const std::uint32_t row : best_positions(category_scores(scores, category), count)) {
      if (!says_nothing(scores[row])) of_row[row].push_back(category);
    }
  }
  Ragged<std::uint32_t> labels;
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    std::ranges::stable_sort(of_row[row], std::greater(),
                             [&](std::uint32_t category) { return scores[row][category]; });
    labels.add_row(of_row[row]);
  }
  return labels;
}

}  // namespace fstore
