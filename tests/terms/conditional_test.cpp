#include "terms/conditional.h"

#include <doctest/doctest.h>

#include <cmath>

#include "base/parallel.h"
#include "terms/plain.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// The formulas of conditional.h on strings, with every term scored again at every step.
class PlainSelection {
 public:
  PlainSelection(const Collection& collection, const ConditionalSettings& settings,
                 const Indices& categories)
      : labels_(collection.dataset.labels), doubts_(labels_.rows(), labels_.categories.size(), 1) {
    std::map<std::string, std::map<std::uint32_t, int>> counts;
    collection.each_text(settings.fields, [&](std::uint32_t row, const Words& words) {
      for (auto length = settings.lengths.shortest; length <= settings.lengths.longest; ++length) {
        for (std::size_t at = 0; at + length <= words.size(); ++at)
          ++counts[collection.term_at(words, at, length)][row];
      }
    });
    for (const auto& [term, by_row] : counts) {
      if (by_row.size() < settings.min_documents) continue;
      for (const std::uint32_t category : categories) add_votes(term, by_row, category);
    }
  }

  double gain(const std::string& term, std::optional<std::uint32_t> only = {}) const {
    double sum = 0;
    for (const Vote& vote : votes_.at(term)) {
      if (vote.category == only.value_or(vote.category))
        sum += vote.lift * vote.weight * doubts_[vote.row][vote.category];
    }
    return sum * std::pow(0.5, term_length(term) - 1);
  }

  double highest_gain() const {
    double highest = 0;
    for (const auto& [term, votes] : votes_) highest = std::max(highest, gain(term));
    return highest;
  }

  void take(const std::string& term) {
    for (const Vote& vote : votes_.at(term)) {
      doubts_[vote.row][vote.category] *=
          std::pow(1 - vote.lift / (1 - vote.share), 0.75 * vote.weight);
    }
    votes_.erase(term);
  }

 private:
  struct Vote {
    std::uint32_t row;
    std::uint32_t category;
    double weight;
    double lift;
    double share;
  };

  void add_votes(const std::string& term, const std::map<std::uint32_t, int>& counts,
                 std::uint32_t category) {
    const double share = 1.0 * labels_.sizes()[category] / labels_.rows();
    double all = 0;
    double inside = 0;
    for (const auto& [row, count] : counts) {
      all += 1 + std::log(count);
      if (labels_.has(row, category)) inside += 1 + std::log(count);
    }
    const double lift = std::max(0.0, inside - share * all) / (all + 5);
    for (const auto& [row, count] : counts) {
      if (labels_.has(row, category))
        votes_[term].push_back({row, category, 1 + std::log(count), lift, share});
    }
  }

  const Labels& labels_;
  Grid<double> doubts_;
  std::map<std::string, std::vector<Vote>> votes_;
};

Words written(const Collection& collection, const std::vector<ConditionalTerm>& terms) {
  Words words;
  for (const ConditionalTerm& term : terms)
    words.push_back(collection.corpus.term(term.term.stems()));
  return words;
}

/// Follows a whole selection step by step, since rounding may order equal gains either way.
void check_greedy(const Collection& collection, const std::vector<ConditionalTerm>& terms,
                  PlainSelection plain) {
  const Words words = written(collection, terms);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    CHECK(terms[i].score == near(plain.gain(words[i])));
    CHECK(terms[i].score == near(plain.highest_gain()));
    CHECK(plain.gain(words[i], terms[i].category) > 0);
    plain.take(words[i]);
  }
  CHECK(plain.highest_gain() == near(0));
}

}  // namespace

TEST_CASE("lazy conditional selection takes the term of highest gain at every step") {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Collection collection(seed, seed % 2 == 0, 40, 6);
    const ConditionalSettings settings{
        {1, 1 + seed % 3}, seed == 4 ? Fields::text : Fields::both, seed == 0 ? 1 : 2 + seed / 5};
    const Indices categories = all_rows(6);
    const auto terms = select_conditional(collection.dataset, collection.analysis, settings);
    CHECK(terms.size() > 10);
    check_greedy(collection, terms, {collection, settings, categories});

    const auto each =
        select_conditional(collection.dataset, collection.analysis, settings, categories);
    for (const std::uint32_t category : categories)
      check_greedy(collection, each[category], {collection, settings, {category}});
  }
}

TEST_CASE("a shorter conditional selection is a prefix of a longer one, on any number of threads") {
  Collection collection(1, false, 600);
  const auto select = [&](std::size_t best, double least_score) {
    return select_conditional(collection.dataset, collection.analysis,
                              {{1, 2}, Fields::both, 2, best, least_score});
  };
  const auto longer = select(400, 0);
  const Words words = written(collection, longer);
  REQUIRE(words.size() == 400);
  CHECK(std::ranges::is_sorted(longer, [&](const auto& left, const auto& right) {
    return ranks_before(collection.corpus, left, right);
  }));
  CHECK(written(collection, select(25, 0)) == Words(words.begin(), words.begin() + 25));
  CHECK(written(collection, select(400, longer[9].score)) ==
        Words(words.begin(), words.begin() + 10));
  with_threads(1, [&] { CHECK(written(collection, select(400, 0)) == words); });
}
