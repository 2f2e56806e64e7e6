#include "learn/rule_search.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace fstore {

namespace {

/// Keeps the condition of highest FOIL gain: p·(ln(p / (p + n)) - ln(P / (P + N))), for one that
/// narrows P positives and N negatives to p and n (Quinlan, 1990). Ties go to the first offered.
class BestGain {
 public:
  BestGain(double positives, double negatives)
      : base_(std::log(positives / (positives + negatives))) {}

  /// Whether any condition that keeps p positives could win.
  bool within_reach(double p) const { return -p * base_ > gain_; }

  /// The number of negatives at which a condition that keeps p positives can no longer win.
  double too_many_negatives(double p) const { return p * std::exp(-gain_ / p - base_) - p; }

  void offer(Condition condition, double p, double n) {
    if (!within_reach(p)) return;
    const double gain = p * (std::log(p / (p + n)) - base_);
    if (gain <= gain_) return;
    gain_ = gain;
    condition_ = condition;
  }

  std::optional<Condition> condition() const { return condition_; }

 private:
  double base_;
  double gain_ = 1e-9;
  std::optional<Condition> condition_;
};

}  // namespace

void RuleSearch::Tally::recount(const SparseMatrix& matrix, const RowSet& rows) {
  for (const std::uint32_t feature : features) counts[feature] = 0;
  features.clear();
  for (std::size_t row = rows.find_first(); row != RowSet::npos; row = rows.find_next(row)) {
    for (const Entry entry : matrix[row]) {
      if (counts[entry.column]++ == 0) features.push_back(entry.column);
    }
  }
}

RuleSearch::RuleSearch(const SparseMatrix& matrix, const Ragged<Entry>& postings)
    : matrix_(matrix), postings_(postings) {
  in_positives_.counts.resize(matrix.columns());
  in_negatives_.counts.resize(matrix.columns());
}

void RuleSearch::narrow(RowSet& rows, Condition condition) const {
  RowSet having(rows.size());
  for (const Entry posting : postings_[condition.feature]) having.set(posting.column);
  rows &= condition.present != 0 ? having : having.flip();
}

RowSet RuleSearch::matching(const Conjunction& rule) const {
  RowSet rows = ~RowSet(matrix_.rows());
  for (const Condition condition : rule) narrow(rows, condition);
  return rows;
}

Conjunction RuleSearch::grow(Conjunction rule, RowSet positives, RowSet negatives,
                             std::size_t support) {
  for (RowSet met = matching(rule);; narrow(met, rule.back())) {
    positives &= met;
    negatives &= met;
    if (positives.none() || negatives.none()) return rule;
    const auto condition = rule.empty() ? first_condition(positives, negatives, support)
                                        : next_condition(positives, negatives, support);
    if (!condition) return rule;
    rule.push_back(*condition);
  }
}

// At the first condition nearly every document is a negative, too many to tally. So features are
// tried in order of their positives, and counting a feature's negatives stops once it cannot win.
std::optional<Condition> RuleSearch::first_condition(const RowSet& positives,
                                                     const RowSet& negatives, std::size_t support) {
  in_positives_.recount(matrix_, positives);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> candidates;  // positives, feature
  for (const std::uint32_t feature : in_positives_.features) {
    const std::uint32_t p = in_positives_.counts[feature];
    if (p >= support) candidates.emplace_back(p, feature);
  }
  std::ranges::make_heap(candidates);

  BestGain best(positives.count(), negatives.count());
  while (!candidates.empty() && best.within_reach(candidates.front().first)) {
    const auto [p, feature] = candidates.front();
    std::ranges::pop_heap(candidates);
    candidates.pop_back();
    const auto limit = static_cast<std::size_t>(best.too_many_negatives(p)) + 1;
    std::size_t n = 0;
    for (const Entry posting : postings_[feature]) {
      n += negatives.test(posting.column) ? 1 : 0;
      if (n > limit) break;
    }
    best.offer({feature, 1}, p, n);
  }
  return best.condition();
}

std::optional<Condition> RuleSearch::next_condition(const RowSet& positives,
                                                    const RowSet& negatives, std::size_t support) {
  in_positives_.recount(matrix_, positives);
  in_negatives_.recount(matrix_, negatives);
  const std::size_t all_p = positives.count();
  const std::size_t all_n = negatives.count();
  BestGain best(all_p, all_n);
  for (const std::uint32_t feature : in_positives_.features) {
    const std::size_t p = in_positives_.counts[feature];
    if (p >= support) best.offer({feature, 1}, p, in_negatives_.counts[feature]);
  }
  for (const std::uint32_t feature : in_negatives_.features) {
    const std::size_t p = all_p - in_positives_.counts[feature];
    const std::size_t excluded = in_negatives_.counts[feature];
    if (p >= support && excluded >= support) best.offer({feature, 0}, p, all_n - excluded);
  }
  return best.condition();
}

}  // namespace fstore
