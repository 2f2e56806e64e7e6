#include "terms/measures.h"

#include <doctest/doctest.h>

#include <cmath>

#include "terms/plain.h"
#include "terms/top_k.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

double measure(std::string_view name, double a, double b, double c, double d) {
  return find_measure(name)->value(a, b, c, d);
}

/// The term's value in each category, counting document by document.
std::vector<double> plain_values(const NamedMeasure& measure, const std::set<std::uint32_t>& rows,
                                 const Labels& labels) {
  std::vector<double> values;
  for (std::uint32_t category = 0; category < labels.categories.size(); ++category) {
    std::array<double, 4> counts{};
    for (std::uint32_t row = 0; row < labels.rows(); ++row)
      ++counts[(rows.contains(row) ? 0 : 2) + (labels.has(row, category) ? 0 : 1)];
    values.push_back(measure.value(counts[0], counts[1], counts[2], counts[3]));
  }
  return values;
}

struct PlainTerm {
  std::string term;
  std::size_t documents;
  std::vector<double> values;
};

/// Checks a list against all the terms, each scored by `score(values)`.
template <class Score>
void check_list(const std::vector<ScoredTerm>& list, std::vector<PlainTerm> terms,
                const Corpus& corpus, const TopKRequest& request, Score score) {
  std::vector<std::tuple<double, std::int64_t, std::string>> expected;
  for (PlainTerm& term : terms) {
    if (term.documents >= request.min_documents && score(term.values) >= request.least_score)
      expected.emplace_back(-score(term.values), -term.documents, std::move(term.term));
  }
  std::ranges::sort(expected);
  REQUIRE(list.size() == std::min(expected.size(), request.best));
  for (std::size_t i = 0; i < list.size(); ++i) {
    REQUIRE(corpus.term(list[i].term.stems()) == std::get<2>(expected[i]));
    REQUIRE(list[i].score == near(-std::get<0>(expected[i])));
  }
}

}  // namespace

TEST_CASE("each measure gives the value of its formula") {
  const auto at = [](std::string_view name) { return measure(name, 30, 10, 20, 140); };
  const double ig = .15 * std::log(3) + .1 * std::log(.5);
  const double mi = ig + .05 * std::log(1. / 3) + .7 * std::log(7. / 6);
  CHECK(at("documents") == 40);
  CHECK(at("df") == near(.6));
  CHECK(at("ig") == near(ig));
  CHECK(at("chi2") == near(200. / 3));
  CHECK(at("or") == near(4200. / 231));
  CHECK(at("mi") == near(mi));
  CHECK(at("g2") == near(400 * mi));
  CHECK(at("bns") == doctest::Approx(0.253347 + 1.501086));
  CHECK(at("logodds") ==
        near(std::log(34. * 156 / (14 * 36)) / std::sqrt(1. / 34 + 1. / 14 + 1. / 36 + 1. / 156)));
  CHECK(at("npmi") == near(std::log(3) / std::log(200. / 30)));
  CHECK(measure("npmi", 5, 0, 0, 9) == near(1));
  CHECK(measure("npmi", 0, 5, 5, 9) == -1);
}

TEST_CASE("no measure fails on an empty cell, and none sees a link where there is none") {
  for (const NamedMeasure& named : named_measures()) {
    for (int cells = 0; cells < 16; ++cells)
      CHECK(std::isfinite(named.value(cells & 1, cells & 2, cells & 4, cells & 8)));
    CHECK(named.value(0, 0, 0, 0) == 0);
  }
  for (const char* name : {"ig", "chi2", "mi", "g2", "bns", "npmi"})
    CHECK(measure(name, 10, 30, 20, 60) == near(0));
}

TEST_CASE("the index holds every term of any length, with its documents") {
  for (const bool sorted : {false, true}) {
    for (const std::size_t size : {12, 1500}) {
      Collection collection(size, sorted, size);
      for (const TermIndex::Scope scope : std::vector<TermIndex::Scope>{
               {1}, {2}, {2, Fields::title}, {2, Fields::text, 3}, {3}, {9}, {32}}) {
        auto expected = collection.terms(scope.length, scope.fields);
        std::erase_if(expected,
                      [&](const auto& term) { return term.second.size() < scope.min_documents; });
        const TermIndex index(collection.corpus, scope);
        REQUIRE(index.size() == expected.size());
        for (std::size_t term = 0; term < index.size(); ++term) {
          const std::string written = collection.corpus.term(index.stems(term));
          REQUIRE(std::ranges::equal(index.documents(term), expected.at(written)));
          REQUIRE(index.find(collection.dataset.stems_of(collection.analysis, written)) == term);
        }
      }
    }
  }
}

TEST_CASE("the contenders are the best of all terms, by every measure and every way to combine") {
  std::uint64_t seed = 0;
  for (const NamedMeasure& named : named_measures()) {
    CAPTURE(named.name);
    ++seed;
    Collection collection(seed, seed % 2 == 0, 40, 5);
    const Corpus& corpus = collection.corpus;
    const Labels& labels = collection.dataset.labels;
    const Indices sizes = labels.sizes();
    std::vector<const TermIndex*> indexes;
    std::vector<PlainTerm> terms;
    for (const std::size_t length : {1, 2}) {
      indexes.push_back(&collection.dataset.terms(collection.analysis, {length}));
      for (const auto& [term, rows] : collection.terms(length, Fields::both))
        terms.push_back({term, rows.size(), plain_values(named, rows, labels)});
    }

    for (const TopKRequest& request :
         {TopKRequest{indexes, named.value}, TopKRequest{indexes, named.value, true, 7},
          TopKRequest{indexes, named.value, false, 40, 0.01, 2}}) {
      for (const Combine combine : {Combine::avg, Combine::max, Combine::sum}) {
        check_list(overall_top_k(corpus, labels, request, combine), terms, corpus, request,
                   [&](const std::vector<double>& values) {
                     if (combine == Combine::max) return std::ranges::max(values);
                     double sum = 0;
                     for (std::size_t i = 0; i < values.size(); ++i)
                       sum += values[i] * (combine == Combine::avg ? sizes[i] / 40.0 : 1);
                     return sum;
                   });
      }
      const Indices categories{1, 4};
      const auto lists = category_top_k(corpus, labels, request, categories);
      for (std::size_t i = 0; i < categories.size(); ++i) {
        check_list(lists[i], terms, corpus, request,
                   [&](const std::vector<double>& values) { return values[categories[i]]; });
      }
    }
  }
}
