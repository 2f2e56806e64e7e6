#include "evaluate/metrics.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "evaluate/formulas.h"
#include "evaluate/ranking.h"

namespace fstore {

namespace {

void count_decisions(const Ragged<std::uint32_t>& assigned, const Labels& truth, Metrics& metrics) {
  std::size_t exact = 0;
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    std::size_t hits = 0;
    for (const std::uint32_t category : assigned[row]) {
      const bool right = truth.has(row, category);
      ++(right ? metrics.categories[category].tp : metrics.categories[category].fp);
      hits += right ? 1 : 0;
    }
    for (const std::uint32_t category : truth.of_row[row]) ++metrics.categories[category].positives;
    if (hits == assigned[row].size() && hits == truth.of_row[row].size()) ++exact;
  }
  metrics.accuracy = ratio(exact, truth.rows());
}

void finish_category(const Scores& scores, const Labels& truth, std::uint32_t category,
                     CategoryMetrics& own) {
  own.fn = own.positives - own.tp;
  own.precision = precision(own.tp, own.fp);
  own.recall = recall(own.tp, own.fn);
  own.f1 = f1(own.tp, own.fp, own.fn);
  if (own.positives == 0 || category >= scores.columns()) return;
  own.breakeven_hits =
      std::ranges::count_if(best_positions(category_scores(scores, category), own.positives),
                            [&](std::uint32_t row) { return truth.has(row, category); });
  own.breakeven = ratio(own.breakeven_hits, own.positives);
}

void average_categories(Metrics& metrics) {
  const auto total = [&](auto member) {
    double sum = 0;
    for (const CategoryMetrics& own : metrics.categories) sum += own.*member;
    return sum;
  };
  using Own = CategoryMetrics;
  const double tp = total(&Own::tp);
  const double fp = total(&Own::fp);
  const double fn = total(&Own::fn);
  metrics.micro_precision = precision(tp, fp);
  metrics.micro_recall = recall(tp, fn);
  metrics.micro_f1 = f1(tp, fp, fn);
  metrics.micro_breakeven = ratio(total(&Own::breakeven_hits), tp + fn);

  // The categories left out of a mean have figures of 0, so only the divisor differs.
  const double present =
      std::ranges::count_if(metrics.categories, [](const Own& own) { return own.positives > 0; });
  const double involved = std::ranges::count_if(
      metrics.categories, [](const Own& own) { return own.positives > 0 || own.fp > 0; });
  metrics.macro_precision = ratio(total(&Own::precision), involved);
  metrics.macro_recall = ratio(total(&Own::recall), involved);
  metrics.macro_f1 = ratio(total(&Own::f1), involved);
  metrics.macro_f1_present = ratio(total(&Own::f1), present);
  metrics.macro_breakeven = ratio(total(&Own::breakeven), present);
  metrics.paper_macro_f1 = harmonic_mean(metrics.macro_precision, metrics.macro_recall);
}

void rank_labels(const Scores& scores, const Labels& truth, Metrics& metrics) {
  std::array<double, 5> hits_at_rank{};
  double labelled = 0;
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    if (truth.of_row[row].empty()) continue;
    ++labelled;
    const auto best = best_positions(scores[row], hits_at_rank.size());
    for (std::size_t rank = 0; rank < best.size(); ++rank) {
      if (truth.has(row, best[rank])) ++hits_at_rank[rank];
    }
  }
  const auto precision_at = [&](std::size_t k) {
    double hits = 0;
    for (std::size_t rank = 0; rank < k; ++rank) hits += hits_at_rank[rank];
    return ratio(hits, labelled * std::min(k, scores.columns()));
  };
  metrics.precision_at_1 = precision_at(1);
  metrics.precision_at_3 = precision_at(3);
  metrics.precision_at_5 = precision_at(5);
}

}  // namespace

Metrics evaluate(const Scores& scores, const Ragged<std::uint32_t>& assigned, const Labels& truth) {
  Metrics metrics;
  metrics.categories.resize(truth.categories.size());
  count_decisions(assigned, truth, metrics);
  alongside([&] { rank_labels(scores, truth, metrics); },
            [&] {
              parallel_for(metrics.categories.size(), [&](std::size_t category) {
                finish_category(scores, truth, category, metrics.categories[category]);
              });
            });
  average_categories(metrics);
  return metrics;
}

}  // namespace fstore
