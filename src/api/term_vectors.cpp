#include "api/term_vectors.h"

#include <algorithm>

#include "base/parallel.h"
#include "features/vectorizer.h"
#include "sql/functions.h"
#include "store/format.h"
#include "store/indexing.h"
#include "store/linked_sqlite.h"
#include "text/language.h"

namespace fstore {

namespace {

/// The rankings are SQL queries, so they run in an empty store in memory.
Block select_terms(const std::shared_ptr<Dataset>& training, RankOptions ranking,
                   const AnalysisOptions& analysis) {
  ranking.resolve_limit([](const std::string& name) -> FeatureSet {
    fail("without a store there is no feature set named '{}'", name);
  });
  use_linked_sqlite();
  Connection db(":memory:", SQLite::OPEN_READWRITE);
  const std::shared_ptr<Session> session = define_functions(db);
  create_store(db);
  const FeatureSet set{add_analysis(db, ranking.analysis, analysis),
                       rank_terms(db, *session, training, ranking, RankFor::selecting).terms};
  if (set.terms.empty()) fail("no term was selected; loosen the options");
  return set.block();
}

}  // namespace

OptionList TermVectorOptions::options() {
  const OptionList of_recipe = recipe.options();
  Option weighting = *std::ranges::find(of_recipe, "weighting", &Option::name);
  weighting.help = "How counts become values; by default tfidf";
  return ranking.options() + analysis.options() + OptionList{weighting};
}

TermVectors TermVectors::fit(std::span<const Text> texts, Labels labels,
                             const TermVectorOptions& options) {
  const std::shared_ptr<Dataset> training = dataset_of(texts, std::move(labels));
  AnalysisOptions analysis = options.analysis;
  adopt_language(analysis, texts);
  const Block block = select_terms(training, options.ranking, analysis);
  const Parts fitted =
      fit_vocabulary({{block}, options.recipe.weighting.value_or(Weighting::tfidf)}, *training);

  // A term that was selected for several categories has the column of its first place.
  const Vocabulary vocabulary(fitted);
  std::vector<std::uint32_t> columns(vocabulary.size(), not_found);
  std::uint32_t count = 0;
  for (const SelectedTerm& term : block.selection.value()) {
    const std::uint32_t feature = vocabulary.find(0, term);
    if (feature != not_found && columns[feature] == not_found) columns[feature] = count++;
  }
  Parts parts;
  parts.put_all("vocabulary", fitted);
  parts.put("columns", std::move(columns));
  return TermVectors(std::move(parts));
}

TermVectors::TermVectors(Parts parts)
    : parts_(std::move(parts)),
      vocabulary_(parts_.within("vocabulary")),
      columns_(parts_.get<std::uint32_t>("columns")) {
  if (!std::ranges::all_of(columns_.all(), [&](auto column) { return column < columns_.size(); }))
    damaged_model();
}

std::vector<std::string> TermVectors::terms() const {
  std::vector<std::string> terms(columns_.size());
  for (std::uint32_t feature = 0; feature < terms.size(); ++feature)
    terms[columns_[feature]] = vocabulary_.describe(feature).term;
  return terms;
}

SparseMatrix TermVectors::transform(std::span<const Text> texts) const {
  PerThread<Vectorizer> vectorizers([&] { return Vectorizer(vocabulary_); });
  return {texts.size(), columns_.size(), [&](std::size_t row, std::vector<Entry>& entries) {
            const std::size_t first = entries.size();
            vectorizers.local().add(texts[row], {}, entries);
            const std::span<Entry> added = std::span(entries).subspan(first);
            for (Entry& entry : added) entry.column = columns_[entry.column];
            std::ranges::sort(added, {}, &Entry::column);
          }};
}

}  // namespace fstore
