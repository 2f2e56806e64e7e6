#include "evaluate/summary.h"

#include <algorithm>

#include "evaluate/formulas.h"

namespace fstore {

Summary summarise(const Metrics& metrics, std::size_t documents) {
  Summary summary{};
  const std::vector<CategoryMetrics>& all = metrics.categories;
  double trials = 0;
  double positives = 0;
  double present = 0;
  for (std::uint32_t category = 0; category < all.size(); ++category) {
    const CategoryMetrics& own = all[category];
    trials += own.tp + (own.fp + own.fn) / 2.0;
    if (own.positives == 0) continue;
    positives += own.positives;
    if (own.positives > all[summary.commonest].positives) summary.commonest = category;
    if (++present == 1 || own.f1 < all[summary.weakest].f1) summary.weakest = category;
    if (own.tp + own.fp == 0) summary.never_predicted.push_back(category);
  }
  summary.micro_f1 =
      wilson_interval(metrics.micro_f1, std::min<double>(trials, documents) / metrics.copies);
  const double hits = all.at(summary.commonest).positives;
  summary.baseline_micro_f1 = f1(hits, documents - hits, positives - hits);
  summary.baseline_macro_f1 = ratio(f1(hits, documents - hits, 0), present);
  return summary;
}

}  // namespace fstore
