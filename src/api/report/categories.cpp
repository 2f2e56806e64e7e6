// Each category's size, figures and typical phrases.

#include <algorithm>
#include <set>

#include "api/ranking.h"
#include "api/report/sections.h"
#include "base/strings.h"
#include "store/wordings.h"

namespace fstore::report {

namespace {

std::map<std::string, std::uint32_t> sizes_by_name(const Labels& labels) {
  std::map<std::string, std::uint32_t> by_name;
  const std::vector<std::uint32_t> sizes = labels.sizes();
  for (std::size_t c = 0; c < sizes.size(); ++c) by_name[labels.categories[c]] = sizes[c];
  return by_name;
}

/// Each category's top terms by χ². Skips terms made only of stop words, and terms that share a
/// word with a higher-ranked term.
std::map<std::string, std::vector<std::string>> typical_phrases(const Subject& subject) {
  constexpr std::size_t per_category = 6;
  Session& session = subject.store.session();
  if (subject.training->labels.categories.empty()) return {};
  const RankOptions options{.per_category = true, .limit = 25, .min_documents = 2};
  const std::string stop_list = AnalysisOptions{.stopwords = "english"}.analysis().stopwords;
  const auto is_stop_word = [&](std::string_view stem) { return is_one_of(stem, stop_list); };

  std::vector<std::string> terms;
  std::map<std::string, std::vector<std::size_t>> chosen;  // positions in `terms`
  std::map<std::string, std::set<std::string, std::less<>>> used_stems;
  for (const RankedTerm& term :
       rank_terms(subject.store.db(), session, subject.training, options, RankFor::listing).terms) {
    const std::string category = term.category.value_or("");
    const std::vector<std::string_view> stems = split(term.term, " ");
    auto& used = used_stems[category];
    if (std::ranges::all_of(stems, is_stop_word) || chosen[category].size() == per_category ||
        std::ranges::any_of(stems, [&](std::string_view stem) { return used.contains(stem); }))
      continue;
    for (const std::string_view stem : stems) used.emplace(stem);
    chosen[category].push_back(terms.size());
    terms.push_back(term.term);
  }
  std::vector<std::string> wordings;
  session.count_on(subject.training, [&] {
    wordings = Wordings(session, session.analysis("default").analysis).commonest(terms);
  });
  std::map<std::string, std::vector<std::string>> phrases;
  for (const auto& [category, positions] : chosen) {
    for (const std::size_t term : positions) phrases[category].push_back(wordings[term]);
  }
  return phrases;
}

/// A figure that would be 0/0 is null, so that it does not read as a failure.
json figures_of(const CategoryMetrics& own) {
  return {{"tested", own.positives},
          {"precision", share_of(own.tp, own.tp + own.fp)},
          {"recall", share_of(own.tp, own.positives)},
          {"f1", own.positives == 0 ? json() : json(own.f1)}};
}

}  // namespace

json categories_section(const Subject& subject) {
  const Labels& labels = subject.documents->labels;
  if (labels.categories.empty()) return {};
  const std::vector<std::uint32_t> sizes = labels.sizes();
  Indices order = all_rows(sizes.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t c) { return sizes[c]; });

  auto in_training = sizes_by_name(subject.training->labels);
  auto in_test = sizes_by_name(subject.test->labels);
  auto phrases = typical_phrases(subject);
  std::map<std::string, CategoryMetrics> figures;
  for (std::size_t c = 0; subject.evaluation && c < subject.evaluation->truth.categories.size();
       ++c)
    figures[subject.evaluation->truth.categories[c]] = subject.evaluation->metrics.categories[c];

  json rows = json::array();
  json bars = json::array();
  for (const std::uint32_t c : order) {
    const std::string& name = labels.categories[c];
    json row{{"category", subject.category(name)},
             {"train", in_training[name]},
             {"tested", in_test[name]},
             {"phrases", phrases[name]}};
    if (subject.evaluation) row.update(figures_of(figures[name]));
    rows.push_back(std::move(row));
    bars.push_back({name, sizes[c], nullptr});
  }
  return {{"rows", rows},
          {"largest", counted(sizes[order.front()], "text")},
          {"smallest", sizes[order.back()]},
          {"rare", unless_zero(std::ranges::count_if(sizes, [](auto size) { return size < 10; }))},
          {"scored", subject.evaluation.has_value()},
          {"on_test", !subject.evaluation || subject.evaluation->split == "test"},
          {"chart",
           {{"kind", "bar"},
            {"x", "Categories, largest first"},
            {"y", "Texts"},
            {"ranked", true},
            {"points", bars}}},
          {"terms", subject.evaluation ? json{"test", "precision", "recall", "f1"} : json{"test"}}};
}

}  // namespace fstore::report
