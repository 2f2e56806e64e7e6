#include "api/ranking.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/embedded.h"
#include "base/interner.h"
#include "store/slices.h"
#include "store/wordings.h"

namespace fstore {

namespace {

constexpr Choice<Leans> leans_names[] = {
    {"for", Leans::towards}, {"against", Leans::against}, {"both", Leans::either}};

/// `documents` and `df` ask what is common, and a user's expression may have its own direction.
Leans leans_of(const RankOptions& options, RankFor purpose) {
  const bool by_counts =
      (options.category || options.per_category) && !is_one_of(options.by, "novelty conditional");
  if (options.leans && !by_counts)
    fail("--leans needs --category or --per-category, and not --by novelty or conditional");
  const bool contrasts =
      find_measure(options.by) != nullptr && !is_one_of(options.by, "documents df");
  return options.leans.value_or(purpose == RankFor::listing && contrasts ? Leans::towards
                                                                         : Leans::either);
}

bool needs_categories(const RankOptions& options) {
  return options.by != "documents" || options.category || options.per_category;
}

/// A document with no label is not known to be outside any category, so it counts only if the
/// ranking ignores categories.
std::shared_ptr<Dataset> documents_to_count(Session& session, const TopOptions& options) {
  if (!options.all) {
    if (session.training()->rows() == 0 && !needs_categories(options.ranking))
      fail("there are no training documents; pass --all to count the other documents");
    return session.training();
  }
  std::shared_ptr<Dataset> all = session.all_documents();
  if (!needs_categories(options.ranking)) return all;
  std::shared_ptr<Dataset> labelled = labelled_documents(session);
  if (labelled->labels.categories.empty())
    fail("no document has a label; pass --target COLUMN, or --by documents");
  if (labelled->rows() != all->rows() && !options.slice.target) {
    note("left out {} with no label; --by documents counts those too",
         counted(all->rows() - labelled->rows(), "document"));
  }
  return labelled;
}

std::optional<std::int64_t> term_limit(Dataset& training, const Analysis& analysis,
                                       const RankOptions& options, RankFor purpose) {
  if (options.limit) return options.limit == no_limit ? std::nullopt : options.limit;
  if (options.reduce)
    return std::llround(training.terms(analysis, {1, options.fields}).size() *
                        (1 - *options.reduce));
  if (options.cutoff) return std::nullopt;
  if (purpose == RankFor::listing) return 20;
  return options.by == "novelty" ? std::nullopt : std::optional(1000);
}

std::string_view query_for(const RankOptions& options, RankFor purpose, bool limited) {
  const bool by_category = options.category || options.per_category;
  if (options.by == "novelty") {
    if (!by_category) return "queries/select_novelty.sql";
    return purpose == RankFor::listing || limited ? "queries/top_novelty.sql"
                                                  : "queries/select_novelty_by_category.sql";
  }
  if (options.window || options.most) fail("--window and --most need --by novelty");
  if (options.by == "conditional")
    return by_category ? "queries/top_conditional_by_category.sql" : "queries/top_conditional.sql";
  if (by_category) return "queries/top_terms_by_category.sql";
  return options.by == "documents" ? "queries/common_terms.sql" : "queries/top_terms.sql";
}

Statement ranking_query(Connection& db, Session& session, Dataset& training,
                        const RankOptions& options, RankFor purpose) {
  if (purpose == RankFor::selecting || needs_categories(options)) training.require_labels();
  const auto limit =
      term_limit(training, session.analysis(options.analysis).analysis, options, purpose);
  Statement query = db.query(embedded(query_for(options, purpose, limit || options.cutoff)));
  query.set(":limit", or_null(limit))
      .set(":analysis", options.analysis)
      .set(":fields", std::string(name_of(options.fields)))
      .set(":measure", options.by)
      .set(":combine", choice_name(combine_names, options.combine))
      .set(":leans", choice_name(leans_names, leans_of(options, purpose)))
      .set(":window", or_null(options.window))
      .set(":most", or_null(options.most))
      .set(":cutoff", or_null(options.cutoff))
      .set(":min_documents", or_null(options.min_documents));
  const std::vector<std::string>& categories = training.labels.categories;
  if (options.category)
    query.set(":category", categories[find_category(categories, *options.category)]);
  if (options.length) query.set(":lengths", options.length->text());
  return query;
}

}  // namespace

OptionList RankOptions::options() {
  static const std::string measures = [] {
    std::string names;
    for (const NamedMeasure& measure : named_measures()) names += fmt::format("{}, ", measure.name);
    return names + "novelty, conditional, or an SQL expression over a, b, c, d";
  }();
  return {
      text_option("by", "MEASURE", measures, by),
      choice_option("combine", "How the categories' scores become one", combine, combine_names),
      text_option("category", "NAME", "For this category alone", category),
      flag_option("per-category", "For each category", per_category),
      choice_option("leans",
                    "For a category: take the terms that speak for it, against it, or both", leans,
                    leans_names),
      make_option("length", "N[-M]", "The terms' lengths in words; by default the analysis's",
                  length, Lengths::parse, std::mem_fn(&Lengths::text)),
      make_option("fields", "FIELDS", "Where terms count: title, text or both", fields,
                  parse_fields, [](Fields own) { return std::string(name_of(own)); }),
      limit_option("How many terms to take, or all", limit, 1),
      number_option("reduce", "RHO", "Take r(1 - RHO) terms, r being the number of words", reduce,
                    0, 1),
      number_option("cutoff", "X", "Take the terms that score at least this", cutoff, -1e300,
                    1e300),
      text_option("limit-like", "SET", "Take as many terms as that feature set has", limit_like),
      min_documents_option(min_documents),
      text_option("window", "N|WEIGHTS", "novelty: the window's width, or its characters' weights",
                  window),
      number_option("most", "N", "novelty: the most terms to select per category, length and side",
                    most, 1, no_limit),
      analysis_name_option(analysis)};
}

void RankOptions::resolve_limit(const std::function<FeatureSet(const std::string&)>& feature_set) {
  if (limit.has_value() + reduce.has_value() + limit_like.has_value() > 1)
    fail("pass only one of --limit, --reduce and --limit-like");
  if (limit_like) limit = feature_set(*limit_like).columns();
}

Ranking rank_terms(Connection& db, Session& session, const std::shared_ptr<Dataset>& training,
                   const RankOptions& options, RankFor purpose) {
  // Every query gives term, score and documents, then perhaps the category and more.
  constexpr int first_more = 4;
  Statement query = ranking_query(db, session, *training, options, purpose);
  const std::vector<std::string> columns = query.column_names();
  Ranking ranking;
  if (columns.size() > first_more)
    ranking.more_columns.assign(columns.begin() + first_more, columns.end());
  session.count_on(training, [&] {
    while (query.next()) {
      RankedTerm& term = ranking.terms.emplace_back();
      term.term = query.text(0);
      term.fields = options.fields;
      term.score = query.real(1);
      term.documents = query.integer(2);
      if (columns.size() >= first_more && !query.is_null(3)) term.category = query.text(3);
      for (std::size_t i = first_more; i < columns.size(); ++i) term.more.push_back(query.value(i));
    }
  });
  number_ranks(ranking.terms);
  return ranking;
}

bool leans_for(const RankedTerm& term, const Labels& training,
               const std::vector<std::uint32_t>& sizes) {
  const std::int64_t inside = std::get<std::int64_t>(term.more.at(0));
  const auto category = std::ranges::find(training.categories, term.category.value_or(""));
  return inside * static_cast<std::int64_t>(training.rows()) >
         term.documents * sizes.at(category - training.categories.begin());
}

void number_ranks(std::vector<RankedTerm>& terms) {
  std::map<std::optional<std::string>, std::int64_t> last_ranks;
  for (RankedTerm& term : terms) term.rank = ++last_ranks[term.category];
}

OptionList TopOptions::options() {
  return ranking.options() + slice.options() +
         OptionList{
             flag_option("all", "Count the documents of every split, not only of train", all)};
}

TopTerms top_terms(Store& store, const TopOptions& asked) {
  RankOptions options = asked.ranking;
  options.resolve_limit(
      [&](const std::string& name) { return load_feature_set(store.db(), name); });
  const InSlice scope(store, asked.slice);
  if (!asked.all || needs_categories(options)) scope.note_missing_values();
  const std::shared_ptr<Dataset> training = documents_to_count(store.session(), asked);
  TopTerms top{rank_terms(store.db(), store.session(), training, options, RankFor::listing)};
  Interner distinct;
  std::vector<std::string> terms;
  for (const RankedTerm& term : top.terms) {
    if (distinct.add(term.term) == terms.size()) terms.push_back(term.term);
  }
  const Analysis analysis = store.session().analysis(options.analysis).analysis;
  std::vector<std::string> wordings;
  store.session().count_on(
      training, [&] { wordings = Wordings(store.session(), analysis).commonest(terms); });
  const std::vector<std::uint32_t> sizes = training->labels.sizes();
  for (const RankedTerm& term : top.terms) {
    top.wordings.push_back(wordings[distinct.add(term.term)]);
    if (top.more_columns == std::vector<std::string>{"in_category"})
      top.lean_for.push_back(leans_for(term, training->labels, sizes));
  }
  if (options.category && training->labels.categories.size() == 1 && top.terms.empty())
    note(
        "all of these documents are in that category, so no term sets it apart; try --by "
        "documents");
  return top;
}

}  // namespace fstore
