#include "drift/phrases.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "terms/novelty.h"
#include "text/analyzer.h"

namespace fstore {

namespace {

constexpr std::size_t phrases_per_group = 4;
constexpr std::size_t candidates_per_length = 200;
constexpr std::size_t fewest_holders = 3;
constexpr std::size_t texts_read = 50;  // for a wording
constexpr double least_lift = 8;  // how much commoner a phrase must be in its group than elsewhere

struct Phrase {
  double merit;
  std::vector<StemId> stems;
  Indices holders;
};

std::vector<Phrase> ranked_phrases(const Corpus& corpus, const Indices& rows,
                                   const std::vector<NovelTerm>& terms) {
  std::vector<Phrase> phrases;
  for (const NovelTerm& term : terms) {
    const Stems stems = term.term.stems();
    // A placeholder stands for text that the analysis hides, such as an address.
    if (corpus.term(stems).find('<') != npos) continue;
    Indices holders;
    for (const std::uint32_t row : rows) {
      if (!corpus.positions(row, Field::title, stems).empty() ||
          !corpus.positions(row, Field::text, stems).empty())
        holders.push_back(row);
    }
    if (holders.size() < std::max(fewest_holders, rows.size() / 10)) continue;
    // Common words score well beside a telling one, whose character windows they share.
    const double elsewhere = ratio(term.documents - holders.size(), corpus.rows() - rows.size());
    if (least_lift * elsewhere > ratio(holders.size(), rows.size())) continue;
    // Novelty is a mean over characters, so alone it would favour single words and rare phrases.
    const double merit = term.score * std::sqrt(holders.size() * stems.size());
    phrases.push_back({merit, {stems.begin(), stems.end()}, std::move(holders)});
  }
  std::ranges::stable_sort(phrases, std::greater(), &Phrase::merit);
  return phrases;
}

std::string wording_of(const Phrase& phrase, const Corpus& corpus, std::span<const Text> texts,
                       Analyzer& analyzer) {
  std::map<std::string, std::size_t> counts;
  for (const std::uint32_t row :
       std::span(phrase.holders).first(std::min(phrase.holders.size(), texts_read))) {
    for (const Field field : each_field(Fields::both)) {
      const std::vector<Token> tokens = analyzer.locate(texts[row][field]);
      for (const std::uint32_t at : corpus.positions(row, field, phrase.stems)) {
        const Place place = span_of(std::span(tokens).subspan(at, phrase.stems.size()));
        ++counts[fold_case(collapse_spaces(place.in(texts[row][field])), corpus.analysis.casing)];
      }
    }
  }
  return std::ranges::max_element(counts, {}, [](const auto& pair) { return pair.second; })->first;
}

}  // namespace

std::vector<std::vector<std::string>> phrases_of(std::span<const TextGroup> groups,
                                                 std::span<const Text> texts,
                                                 const Analysis& analysis) {
  if (groups.empty()) return {};
  std::vector<std::vector<std::string>> labels(texts.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const std::uint32_t row : groups[i].rows) labels[row] = {fmt::format("{:04}", i)};
  }
  const std::shared_ptr<Dataset> labelled = dataset_of(texts, Labels::of(labels));
  const Corpus& corpus = labelled->corpus(analysis);
  const Novelty novelty(*labelled, analysis, {.lengths = {1, 3}, .min_documents = fewest_holders});
  const auto terms = novelty.score(all_rows(groups.size()), {candidates_per_length, false});

  Analyzer analyzer(analysis);
  std::vector<std::vector<std::string>> names(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    std::set<StemId> said;
    for (const Phrase& phrase : ranked_phrases(corpus, groups[i].rows, terms[i])) {
      if (std::ranges::any_of(phrase.stems, [&](StemId stem) { return said.contains(stem); }))
        continue;
      said.insert(phrase.stems.begin(), phrase.stems.end());
      names[i].push_back(wording_of(phrase, corpus, texts, analyzer));
      if (names[i].size() == phrases_per_group) break;
    }
  }
  return names;
}

}  // namespace fstore
