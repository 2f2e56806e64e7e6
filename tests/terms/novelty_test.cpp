#include "terms/novelty.h"

#include <doctest/doctest.h>

#include <cmath>

#include "terms/plain.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

Words characters_of(const std::string& text) {
  Words characters;
  for (const char byte : text) {
    if ((byte & 0xC0) != 0x80) characters.emplace_back();
    characters.back() += byte;
  }
  return characters;
}

Words windows_of(const Words& words, std::size_t width) {
  const Words characters = characters_of(join(words, " "));
  Words windows;
  for (std::size_t at = 0; at + width <= characters.size(); ++at)
    windows.push_back(join(std::span(characters).subspan(at, width), ""));
  return windows;
}

double plain_psi(double ci, double c, double bi, double b) {
  const auto part = [](double x, double total) { return x == 0 ? 0 : x * std::log(x / total); };
  return b == 0 || ci / c < bi / b ? 0 : part(ci, c) + part(bi, b) - part(ci + bi, c + b);
}

struct Mean {
  double sum = 0;
  std::size_t count = 0;

  double value() const { return sum / count; }
};

using TermScores = std::map<std::string, Mean>;

/// The scores of the terms of each length, character by character, on one side of a category.
std::map<std::size_t, TermScores> plain_scores(const Collection& collection,
                                               const NoveltySettings& settings,
                                               std::uint32_t category, bool inside) {
  const auto counts_here = [&](std::uint32_t row) {
    return collection.dataset.labels.has(row, category) == inside;
  };
  std::map<std::string, std::array<double, 2>> counts;
  std::array<double, 2> totals{};
  collection.each_text(settings.fields, [&](std::uint32_t row, const Words& words) {
    const int side = counts_here(row) ? 0 : 1;
    for (const std::string& window : windows_of(words, settings.weights.size())) {
      ++counts[window][side];
      ++totals[side];
    }
  });

  std::map<std::size_t, TermScores> scores;
  collection.each_text(settings.fields, [&](std::uint32_t row, const Words& words) {
    if (!counts_here(row)) return;
    std::vector<double> weights(characters_of(join(words, " ")).size());
    std::size_t start = 0;
    for (const std::string& window : windows_of(words, settings.weights.size())) {
      const double psi = plain_psi(counts[window][0], totals[0], counts[window][1], totals[1]);
      for (std::size_t k = 0; k < settings.weights.size(); ++k)
        weights[start + k] += settings.weights[k] * psi;
      ++start;
    }
    start = 0;
    for (std::size_t at = 0; at < words.size(); start += characters_of(words[at++]).size() + 1) {
      for (std::size_t length = settings.lengths.shortest;
           length <= settings.lengths.longest && at + length <= words.size(); ++length) {
        const std::string term = collection.term_at(words, at, length);
        const std::size_t width = characters_of(term).size();
        Mean& mean = scores[length][term];
        for (std::size_t k = 0; k < width; ++k) mean.sum += weights[start + k] / width;
        ++mean.count;
      }
    }
  });
  return scores;
}

double plain_cutoff(const TermScores& scores) {
  double mean = 0;
  double variance = 0;
  for (const auto& term : scores) mean += term.second.value() / scores.size();
  for (const auto& term : scores) variance += std::pow(term.second.value() - mean, 2);
  return mean + std::sqrt(variance / scores.size());
}

/// The best scores that reach `least`, of terms that occur twice.
std::vector<double> plain_selection(const TermScores& scores, double least, std::size_t most) {
  std::vector<double> best;
  for (const auto& [term, mean] : scores)
    if (mean.count >= 2 && mean.value() >= least - 1e-10) best.push_back(mean.value());
  std::ranges::sort(best, std::greater());
  best.resize(std::min(best.size(), most));
  return best;
}

/// Returns how many terms were selected.
std::size_t check_category(const Collection& collection, const NoveltySettings& settings,
                           std::uint32_t category, const std::vector<NovelTerm>& found) {
  auto inside = plain_scores(collection, settings, category, true);
  auto outside = plain_scores(collection, settings, category, false);
  std::size_t selected = 0;
  for (const auto& [length, scores] : inside) {
    const double cutoff = plain_cutoff(scores);
    std::vector<double> chosen[2];
    std::size_t inside_terms = 0;
    for (const NovelTerm& term : found) {
      if (term.term.stems().size() != length) continue;
      const Mean& mean =
          (term.inside ? scores : outside[length]).at(collection.corpus.term(term.term.stems()));
      REQUIRE(term.score == near(mean.value()));
      REQUIRE(term.occurrences == mean.count);
      REQUIRE(term.cutoff == near(cutoff));
      inside_terms += term.inside ? 1 : 0;
      if (term.selected) chosen[term.inside ? 0 : 1].push_back(term.score);
    }
    REQUIRE(inside_terms == scores.size());
    // Compared by score, since rounding decides between terms that tie.
    const std::vector<double> expected[]{plain_selection(scores, cutoff, settings.most_selected),
                                         plain_selection(outside[length], 0, chosen[0].size())};
    for (const int side : {0, 1}) {
      REQUIRE(chosen[side].size() == expected[side].size());
      for (std::size_t i = 0; i < chosen[side].size(); ++i)
        REQUIRE(chosen[side][i] == near(expected[side][i]));
      selected += chosen[side].size();
    }
  }
  return selected;
}

}  // namespace

TEST_CASE("novelty equals the plain count for any window, length, field and script") {
  struct Case {
    const char* window;
    NoveltySettings settings;
    bool sorted;
  };
  std::uint64_t seed = 0;
  for (Case one : std::vector<Case>{{"5", {{1, 2}}, false},
                                    {"1", {{1, 1}, Fields::title}, false},
                                    {"0.7,0.2,0.1", {{2, 4}, Fields::text}, true},
                                    {"15", {{1, 1}}, false},
                                    {"4", {{1, 7}}, false}}) {
    ++seed;
    CAPTURE(seed);
    Collection collection(seed, one.sorted, 30, 10);
    one.settings.set_window(one.window);
    if (seed % 2 == 0) one.settings.most_selected = 2;
    const Novelty novelty(collection.dataset, collection.analysis, one.settings);
    const auto results = novelty.score(all_rows(10), {});
    std::size_t selected = 0;
    for (std::uint32_t category = 0; category < results.size(); ++category)
      selected += check_category(collection, one.settings, category, results[category]);
    CHECK(selected != 0);
  }
}

TEST_CASE("a window is a width or a list of weights") {
  NoveltySettings settings;
  settings.set_window("5");
  CHECK(settings.weights == std::vector{.05, .15, .60, .15, .05});
  settings.set_window("2");
  CHECK(settings.weights == std::vector{.5, .5});
  for (const char* window : {"", "0", "16", "2.5", "1,-1", "1,,1", "wide"})
    CHECK_THROWS(settings.set_window(window));
}
