#include "terms/top_k.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/monitor.h"
#include "base/parallel.h"
#include "terms/contingency.h"

namespace fstore {

namespace {

/// Gives a term's value in every category.
class Valuer {
 public:
  Valuer(const Labels& labels, const TopKRequest& request)
      : request_(request), table_(labels), values_(labels.categories.size()) {}

  std::span<const double> values(std::span<const std::uint32_t> documents) {
    table_.count(documents);
    // Where the term is absent, its value depends only on the number of its documents.
    std::vector<double>& absent = absent_[documents.size()];
    for (std::uint32_t category = absent.size(); category < values_.size(); ++category) {
      const Counts counts = table_.counts_if(category, 0);
      absent.push_back(counts.d < 0 ? 0 : value(counts));
    }
    std::ranges::copy(absent, values_.begin());
    for (const std::uint32_t category : table_.present()) {
      values_[category] = value(table_.counts(category));
    }
    return values_;
  }

 private:
  double value(Counts counts) {
    const auto measure = [&] { return request_.measure(counts.a, counts.b, counts.c, counts.d); };
    if (!request_.remember) return measure();
    const auto [known, is_new] = known_.try_emplace({counts.a << 32 | counts.b, counts.c});
    if (is_new) known->second = measure();
    return known->second;
  }

  const TopKRequest& request_;
  Contingency table_;
  std::vector<double> values_;
  boost::unordered_flat_map<std::size_t, std::vector<double>> absent_;
  boost::unordered_flat_map<std::pair<std::int64_t, std::int64_t>, double> known_;
};

struct TermScorer {
  Valuer valuer;
  std::vector<BestTerms> lists;
  std::vector<double> lone_scores;  // by document: the score of a term found only there
};

/// Calls `score_term(scorer, term)` for every term, then merges the threads' lists.
template <class ScoreTerm>
std::vector<std::vector<ScoredTerm>> hold(const Corpus& corpus, const Labels& labels,
                                          const TopKRequest& request, std::size_t lists,
                                          ScoreTerm score_term) {
  std::vector<BestTerms> merged(lists, BestTerms(corpus, request.best, request.least_score));
  PerThread<TermScorer> scorers([&] { return TermScorer{Valuer(labels, request), merged}; });
  std::size_t terms = 0;
  for (const TermIndex* index : request.indexes) terms += index->size();
  Progress progress("scoring terms", terms);
  for (const TermIndex* index : request.indexes) {
    parallel_ranges(index->size(), 4096, [&](std::size_t begin, std::size_t end) {
      TermScorer& scorer = scorers.local();
      for (std::uint32_t term = begin; term < end; ++term) {
        if (index->documents(term).size() >= request.min_documents)
          score_term(scorer, TermRef{index, term});
      }
      progress.advance(end - begin);
    });
  }

  std::vector<std::vector<ScoredTerm>> winners(lists);
  parallel_for(lists, [&](std::size_t list) {
    scorers.each([&](TermScorer& scorer) {
      for (const ScoredTerm& term : scorer.lists[list].take()) merged[list].offer(term);
    });
    winners[list] = merged[list].take();
  });
  return winners;
}

}  // namespace

std::vector<ScoredTerm> overall_top_k(const Corpus& corpus, const Labels& labels,
                                      const TopKRequest& request, Combine combine) {
  if (labels.categories.empty()) return {};
  const Contingency sizes(labels);
  std::vector<double> weights;
  for (std::uint32_t category = 0; category < labels.categories.size(); ++category) {
    weights.push_back(combine == Combine::avg ? sizes.share(category) : 1);
  }
  // Summed in the order in which SQL gets the rows, so that both round alike.
  const auto combined = [&](std::span<const double> values) {
    if (combine == Combine::max) return std::ranges::max(values);
    return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0);
  };

  return hold(corpus, labels, request, 1, [&](TermScorer& scorer, TermRef term) {
    const auto documents = term.documents();
    scorer.lone_scores.resize(labels.rows(), NAN);
    double unshared = NAN;
    double& score = documents.size() == 1 ? scorer.lone_scores[documents[0]] : unshared;
    if (std::isnan(score)) score = combined(scorer.valuer.values(documents));
    if (scorer.lists[0].may_take(score)) {
      scorer.lists[0].offer({score, static_cast<std::uint32_t>(documents.size()), term});
    }
  })[0];
}

std::vector<std::vector<ScoredTerm>> category_top_k(const Corpus& corpus, const Labels& labels,
                                                    const TopKRequest& request,
                                                    std::span<const std::uint32_t> categories) {
  return hold(corpus, labels, request, categories.size(), [&](TermScorer& scorer, TermRef term) {
    const auto documents = term.documents();
    const auto values = scorer.valuer.values(documents);
    for (std::size_t i = 0; i < categories.size(); ++i) {
      if (!scorer.lists[i].may_take(values[categories[i]])) continue;
      scorer.lists[i].offer(
          {values[categories[i]], static_cast<std::uint32_t>(documents.size()), term});
    }
  });
}

}  // namespace fstore
