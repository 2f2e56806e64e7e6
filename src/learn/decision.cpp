#include "learn/decision.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "base/error.h"
#include "base/parallel.h"
#include "evaluate/formulas.h"
#include "evaluate/ranking.h"

namespace fstore {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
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

/// Keeps a point for each further thousandth of precision, which bounds the model's size.
std::vector<Decision::OperatingPoint> find_operating_points(const Decision& decision,
                                                            const Scores& held_out,
                                                            const Labels& truth) {
  std::vector<std::vector<ScoredLabel>> pieces(held_out.rows() / rows_per_task + 1);
  parallel_ranges(held_out.rows(), rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (const Verdict& verdict : decision.verdicts(held_out[row])) {
        pieces[begin / rows_per_task].push_back(
            {verdict.probability, truth.has(row, verdict.category)});
      }
    }
  });
  std::vector<ScoredLabel> labels;
  for (const auto& piece : pieces) labels.insert(labels.end(), piece.begin(), piece.end());
  std::ranges::sort(labels, std::less(), &ScoredLabel::score);

  std::vector<Decision::OperatingPoint> points;
  std::size_t right = std::ranges::count(labels, true, &ScoredLabel::right);
  std::size_t next_thousandth = 0;
  for (std::size_t i = 0; i < labels.size(); right -= labels[i++].right ? 1 : 0) {
    const std::size_t thousandth = 1000 * right / (labels.size() - i + 1);
    if (thousandth < next_thousandth || (i > 0 && labels[i - 1].score == labels[i].score)) continue;
    points.push_back({labels[i].score, ratio(right, labels.size() - i + 1)});
    next_thousandth = thousandth + 1;
  }
  return points;
}

template <class T>
std::vector<T> copy_of(const Parts& parts, std::string_view name) {
  const auto items = parts.get<T>(name).all();
  return {items.begin(), items.end()};
}

double even_chance(std::size_t categories) { return 1.0 / std::max<std::size_t>(categories, 2); }

}  // namespace

bool says_nothing(std::span<const double> scores) {
  return std::ranges::all_of(scores, [](double score) { return score == 0; });
}

Decision::Decision(const Parts& parts)
    : single_label_(parts.get<std::uint8_t>("single_label")[0] != 0),
      thresholds_(parts.get<Thresholds>("cuts")[0]),
      calibration_(parts.get<Calibration>("calibration")[0]),
      operating_points_(copy_of<OperatingPoint>(parts, "operating_points")) {}

std::size_t Decision::assigned_count(std::span<const double> scores) const {
  if (says_nothing(scores)) return 0;
  if (single_label_) return std::min<std::size_t>(1, scores.size());
  const auto above = [&](double cut) -> std::size_t {
    return std::ranges::count_if(scores, [&](double score) { return score > cut; });
  };
  const std::size_t count = above(thresholds_.others);
  if (count > 1 && count == scores.size()) {
    // A cut below 0 can let in all the categories that nothing speaks for, as when kNN finds only
    // a few distant neighbours. They share the lowest score.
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

void Decision::probabilities(std::span<const double> scores, std::span<double> out) const {
  calibration_.apply(scores, single_label_, out);
  if (says_nothing(scores)) std::ranges::fill(out, even_chance(scores.size()));
}

std::vector<Verdict> Decision::verdicts(std::span<const double> scores,
                                        std::size_t at_least) const {
  const std::size_t count = assigned_count(scores);
  const std::size_t wanted = std::min(std::max(count, at_least), scores.size());
  const Indices ranked = best_positions(scores, std::max<std::size_t>(wanted, 2));

  // Multi-label probabilities need only the scores at the top.
  std::vector<double> rivals;
  for (const std::uint32_t category : ranked) rivals.push_back(scores[category]);
  if (single_label_) rivals.assign(scores.begin(), scores.end());
  std::vector<double> chances(rivals.size());
  calibration_.apply(rivals, single_label_, chances);
  if (says_nothing(scores)) std::ranges::fill(chances, even_chance(scores.size()));

  std::vector<Verdict> result;
  for (std::size_t rank = 0; rank < wanted; ++rank) {
    const std::uint32_t category = ranked[rank];
    result.push_back(
        {category, scores[category], chances[single_label_ ? category : rank], rank < count});
  }
  return result;
}

double Decision::probability_for_precision(double precision) const {
  for (const OperatingPoint point : operating_points_) {
    if (point.precision >= precision) return point.probability;
  }
  return 2;
}

Parts fit_decision(const Scores& held_out, const Labels& held_out_truth, const Labels& training,
                   double natural_threshold, bool with_fitted_thresholds) {
  if (!std::ranges::all_of(held_out.cells(), [](double score) { return std::isfinite(score); })) {
    fail("the learner gave a score that is not a finite number; look for huge feature values");
  }
  const double floor = top_k_floor(held_out, held_out_truth);
  Thresholds cuts{};
  Calibration calibration{};
  alongside(
      [&] { calibration = fit_calibration(held_out, held_out_truth, floor, natural_threshold); },
      [&] {
        cuts = choose_thresholds(held_out, held_out_truth, training, floor, natural_threshold,
                                 with_fitted_thresholds);
      });

  Parts parts;
  parts.put("single_label", std::vector<std::uint8_t>{training.single()});
  parts.put("cuts", std::vector{cuts});
  parts.put("calibration", std::vector{calibration});
  parts.put("operating_points", std::vector<Decision::OperatingPoint>());
  parts.put("operating_points", find_operating_points(Decision(parts), held_out, held_out_truth));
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
