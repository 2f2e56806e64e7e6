#include "audit/giveaways.h"

#include <algorithm>
#include <cmath>

#include "evaluate/significance.h"

namespace fstore {

namespace {

constexpr std::size_t longest_term = 3;
constexpr std::uint32_t least_documents = 10;
constexpr double least_precision = 0.98;
constexpr double least_coverage = 0.1;
constexpr double least_sureness = 0.7;

/// The lower end of Wilson's (1927) 95% interval for a share of k in n:
///   (k + z²/2 − z·√(k(n − k)/n + z²/4)) / (n + z²)
/// Returns 0 if the term is no giveaway. Sureness is the lower bound on precision, rescaled so that
/// the category's prior is 0. This keeps the everyday words of a large category from qualifying.
double giveaway_score(Counts counts, double share) {
  const double inside = counts.a;
  const double holders = counts.a + counts.b;
  const double coverage = inside / (counts.a + counts.c);
  if (inside < least_precision * holders || coverage < least_coverage || share == 1) return 0;
  const double sureness = (wilson_interval(inside / holders, holders).low - share) / (1 - share);
  return sureness < least_sureness ? 0 : coverage * sureness;
}

void drop_repeats(std::vector<Giveaway>& ranked, const Labels& labels) {
  std::vector<std::vector<bool>> marked(labels.categories.size());
  std::vector<Giveaway> kept;
  for (const Giveaway& giveaway : ranked) {
    std::vector<bool>& seen = marked[giveaway.category];
    seen.resize(labels.rows());
    const auto rows = giveaway.term.documents();
    const std::size_t known =
        std::ranges::count_if(rows, [&](auto row) { return bool{seen[row]}; });
    if (2 * known > rows.size()) continue;
    for (const std::uint32_t row : rows) seen[row] = true;
    kept.push_back(giveaway);
  }
  ranked = std::move(kept);
}

}  // namespace

std::vector<Giveaway> find_giveaways(Dataset& training, const Analysis& analysis) {
  std::vector<Giveaway> found;
  Contingency table(training.labels);
  for (std::size_t length = longest_term; length >= 1; --length) {
    const TermIndex& index = training.terms(analysis, {length, Fields::both, least_documents});
    for (std::uint32_t term = 0; term < index.size(); ++term) {
      table.count(index.documents(term));
      for (const std::uint32_t category : table.present()) {
        const Counts counts = table.counts(category);
        const double score = giveaway_score(counts, table.share(category));
        if (score > 0) found.push_back({{&index, term}, category, counts, score});
      }
    }
  }
  // Of equally good terms the longer comes first, being easier to recognise.
  std::ranges::stable_sort(found, {}, [](const Giveaway& giveaway) { return -giveaway.score; });
  drop_repeats(found, training.labels);
  return found;
}

}  // namespace fstore
