#include "learn/rules.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/monitor.h"
#include "base/parallel.h"
#include "learn/ripper.h"

namespace fstore {

namespace {

/// Counts of the training documents that match a rule, or that match none of a category's rules.
struct Coverage {
  std::uint32_t covered;
  std::uint32_t correct;

  double log_odds() const { return std::log((correct + 0.5) / (covered - correct + 0.5)); }
};

struct StoredRule {
  Coverage coverage;
  std::uint32_t conditions;  // a row of the part "conditions"
};

class RuleClassifier : public Classifier {
 public:
  explicit RuleClassifier(const Parts& parts)
      : rules_(parts.get_ragged<StoredRule>("rules")),
        conditions_(parts.get_ragged<Condition>("conditions")),
        otherwise_(parts.get<Coverage>("otherwise")) {}

  void score(SparseRow features, std::span<double> scores) const override {
    const Indices present = sorted_columns(features);
    for (std::uint32_t category = 0; category < scores.size(); ++category) {
      const auto fired = first_met(present, category);
      scores[category] =
          (fired ? rules_[category][*fired].coverage : otherwise_[category]).log_odds();
    }
  }

  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override {
    if (const auto fired = first_met(sorted_columns(features), category)) {
      return {{Reason::Kind::rule, *fired, rules_[category][*fired].coverage.log_odds()}};
    }
    return {{Reason::Kind::bias, 0, otherwise_[category].log_odds()}};
  }

  std::vector<Rule> rules(std::uint32_t category) const override {
    std::vector<Rule> result;
    for (const StoredRule stored : rules_[category]) {
      Rule rule{.covered = stored.coverage.covered, .correct = stored.coverage.correct};
      for (const Condition condition : conditions_[stored.conditions]) {
        (condition.present != 0 ? rule.present : rule.absent).push_back(condition.feature);
      }
      result.push_back(std::move(rule));
    }
    return result;
  }

 private:
  static Indices sorted_columns(SparseRow features) {
    Indices columns(features.size());
    std::ranges::transform(features, columns.begin(), &Entry::column);
    std::ranges::sort(columns);
    return columns;
  }

  std::optional<std::uint32_t> first_met(const Indices& present, std::uint32_t category) const {
    const auto holds = [&](Condition condition) {
      return std::ranges::binary_search(present, condition.feature) == (condition.present != 0);
    };
    const auto own = rules_[category];
    for (std::uint32_t i = 0; i < own.size(); ++i) {
      if (std::ranges::all_of(conditions_[own[i].conditions], holds)) return i;
    }
    return std::nullopt;
  }

  RaggedArray<StoredRule> rules_;  // by category, most precise first
  RaggedArray<Condition> conditions_;
  Array<Coverage> otherwise_;
};

struct MeasuredRule {
  Conjunction conditions;
  Coverage coverage;
};

struct RuleList {
  std::vector<MeasuredRule> rules;
  Coverage otherwise;
};

RuleList measure(const std::vector<Conjunction>& rules, const RuleSearch& search,
                 const RowSet& positives) {
  const auto coverage = [&](const RowSet& rows) {
    return Coverage{static_cast<std::uint32_t>(rows.count()),
                    static_cast<std::uint32_t>((rows & positives).count())};
  };
  RuleList list{};
  RowSet unmet = search.matching({});
  for (const Conjunction& rule : rules) {
    const RowSet met = search.matching(rule);
    list.rules.push_back({rule, coverage(met)});
    unmet -= met;
  }
  list.otherwise = coverage(unmet);
  std::ranges::stable_sort(list.rules, std::greater(),
                           [](const MeasuredRule& rule) { return rule.coverage.log_odds(); });
  return list;
}

Parts rule_parts(const std::vector<RuleList>& lists) {
  Ragged<StoredRule> rules;
  Ragged<Condition> conditions;
  std::vector<Coverage> otherwise;
  for (const RuleList& list : lists) {
    for (const MeasuredRule& rule : list.rules) {
      rules.items.push_back({rule.coverage, static_cast<std::uint32_t>(conditions.size())});
      conditions.add_row(rule.conditions);
    }
    rules.end_row();
    otherwise.push_back(list.otherwise);
  }
  Parts parts;
  parts.put_ragged("rules", std::move(rules));
  parts.put_ragged("conditions", std::move(conditions));
  parts.put("otherwise", std::move(otherwise));
  return parts;
}

class RuleLearner : public Learner {
 public:
  RuleLearner(std::size_t passes, std::uint64_t seed) : passes_(passes), seed_(seed) {}

  Parts fit(const Examples& examples) const override {
    const SparseMatrix& matrix = examples.matrix;
    const Ragged<Entry> postings = matrix.transposed();
    PerThread<RuleSearch> searches([&] { return RuleSearch(matrix, postings); });
    std::vector<RuleList> lists(examples.labels.categories.size());
    Progress progress("training", lists.size());
    parallel_for(lists.size(), [&](std::size_t category) {
      RowSet positives(matrix.rows());
      for (std::size_t row = 0; row < matrix.rows(); ++row) {
        positives[row] = examples.labels.has(row, category);
      }
      RuleSearch& search = searches.local();
      lists[category] =
          measure(learn_rule_set(search, positives, matrix.columns(), passes_, Random(seed_)),
                  search, positives);
      progress.advance();
    });
    return rule_parts(lists);
  }

  std::unique_ptr<Classifier> open(const Parts& parts) const override {
    return std::make_unique<RuleClassifier>(parts);
  }

 private:
  std::size_t passes_;
  std::uint64_t seed_;
};

}  // namespace

OptionList RulesOptions::options() {
  return {number_option("rule-passes", "N", "rules: how often to try to improve each rule", passes,
                        0, 100)};
}

std::unique_ptr<Learner> RulesOptions::make(std::uint32_t seed) const {
  return std::make_unique<RuleLearner>(passes, seed);
}

}  // namespace fstore
