#include "learn/ripper.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/labels.h"

namespace fstore {

namespace {

/// How far above its lowest the description length may rise before no more rules are added.
constexpr double slack_bits = 64;

/// The number of bits needed to encode a choice of k items out of n.
double subset_bits(double n, double k) {
  return k <= 0 || k >= n ? 0 : k * std::log2(n / k) + (n - k) * std::log2(n / (n - k));
}

class Ripper {
 public:
  Ripper(RuleSearch& search, const RowSet& positives, std::size_t features, Random random)
      : search_(search),
        positives_(positives),
        features_(features),
        support_(positives.count() < 3 ? 1 : 2),
        random_(random) {}

  /// Adds rules for uncovered positives, then drops any that cost more bits than they save.
  void cover() {
    RowSet covered = covered_without(rules_.size());
    double rules_bits = 0;
    double lowest = error_bits(covered);
    while (!positives_.is_subset_of(covered)) {
      const Split split = split_rows(~covered);
      Candidate rule =
          grow_and_prune({}, split, [](double p, double n) { return (p + 1) / (p + n + 2); });
      if (rule.conditions.empty()) break;
      const RowSet gained = rule.rows - covered;
      if (2 * (gained & positives_).count() < gained.count()) break;
      covered |= gained;
      rules_bits += rule_bits(rule);
      rules_.push_back(std::move(rule));
      const double bits = rules_bits + error_bits(covered);
      if (bits > lowest + slack_bits) break;
      lowest = std::min(lowest, bits);
    }
    drop_costly_rules();
  }

  /// Compares each rule with a replacement grown from scratch and a revision grown from the rule,
  /// both pruned for the whole set's accuracy. Keeps the one with the least description length.
  void optimise() {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      const RowSet others = covered_without(i);
      const Split split = split_rows(~others);
      const auto bits = [&](const Candidate& rule) {
        return rule_bits(rule) + error_bits(others | rule.rows);
      };
      for (const Conjunction& start : {Conjunction(), rules_[i].conditions}) {
        Candidate rival = grow_and_prune(start, split, [](double p, double n) { return p - n; });
        if (!rival.conditions.empty() && bits(rival) < bits(rules_[i]))
          rules_[i] = std::move(rival);
      }
    }
  }

  std::vector<Conjunction> rules() const {
    std::vector<Conjunction> result(rules_.size());
    std::ranges::transform(rules_, result.begin(), &Candidate::conditions);
    return result;
  }

 private:
  struct Candidate {
    Conjunction conditions;
    RowSet rows;  // that meet them
  };

  struct Split {
    RowSet growing;
    RowSet pruning;
  };

  /// One of every three positives, and of every three negatives, is drawn for pruning.
  Split split_rows(const RowSet& rows) {
    RowSet pruning(rows.size());
    for (const RowSet& kind : {rows & positives_, rows - positives_}) {
      Indices members;
      for (auto row = kind.find_first(); row != RowSet::npos; row = kind.find_next(row)) {
        members.push_back(row);
      }
      for (std::size_t i = 0; i + 3 <= members.size(); i += 3) {
        pruning.set(members[i + random_.below(3)]);
      }
    }
    return {rows - pruning, pruning};
  }

  /// Grows a rule, and keeps its shortest prefix that maximises `worth(positives, negatives)` on
  /// the pruning rows. If those rows include no positive, the rule is not pruned.
  Candidate grow_and_prune(const Conjunction& start, const Split& split,
                           double (*worth)(double, double)) {
    Conjunction rule =
        search_.grow(start, split.growing & positives_, split.growing - positives_, support_);
    if (split.pruning.intersects(positives_)) {
      RowSet met = split.pruning;
      double best = -std::numeric_limits<double>::infinity();
      std::size_t length = 0;
      for (std::size_t i = 0; i < rule.size(); ++i) {
        search_.narrow(met, rule[i]);
        const double value = worth((met & positives_).count(), (met - positives_).count());
        if (value <= best) continue;
        best = value;
        length = i + 1;
      }
      rule.resize(length);
    }
    return {rule, search_.matching(rule)};
  }

  void drop_costly_rules() {
    for (std::size_t i = rules_.size(); i-- > 0;) {
      const RowSet others = covered_without(i);
      if (error_bits(others) <= rule_bits(rules_[i]) + error_bits(others | rules_[i].rows)) {
        rules_.erase(rules_.begin() + i);
      }
    }
  }

  RowSet covered_without(std::size_t skipped) const {
    RowSet covered(positives_.size());
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      if (i != skipped) covered |= rules_[i].rows;
    }
    return covered;
  }

  /// The bits for a rule's length and conditions, halved for redundant features (Quinlan, 1995).
  double rule_bits(const Candidate& rule) const {
    const double length = rule.conditions.size();
    return (std::log2(length + 1) + subset_bits(2.0 * features_, length)) / 2;
  }

  /// The bits needed to encode the false positives and the false negatives.
  double error_bits(const RowSet& covered) const {
    const double count = covered.count();
    const double right = (covered & positives_).count();
    const double rest = covered.size() - count;
    // Cap the error rate at one half, beyond which more errors would cost fewer bits.
    return subset_bits(count, std::min(count - right, count / 2)) +
           subset_bits(rest, std::min(positives_.count() - right, rest / 2));
  }

  RuleSearch& search_;
  const RowSet& positives_;
  std::size_t features_;
  std::size_t support_;
  Random random_;
  std::vector<Candidate> rules_;
};

}  // namespace

std::vector<Conjunction> learn_rule_set(RuleSearch& search, const RowSet& positives,
                                        std::size_t features, std::size_t passes, Random random) {
  Ripper ripper(search, positives, features, random);
  ripper.cover();
  for (std::size_t pass = 0; pass < passes; ++pass) {
    ripper.optimise();
    ripper.cover();
  }
  return ripper.rules();
}

}  // namespace fstore
