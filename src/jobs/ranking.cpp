#include "jobs/ranking.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/embedded.h"
#include "jobs/analysis.h"
#include "jobs/feature_sets.h"
#include "terms/terms.h"

namespace fstore {

namespace {

constexpr std::int64_t most_terms = 2'000'000'000;

/// NULL for no limit.
Value term_limit(Session& session, const Options& options, RankFor purpose) {
  if (options.has(option::limit) + options.has(option::reduce) + options.has(option::limit_like) >
      1) {
    fail("pass only one of --limit, --reduce and --limit-like");
  }
  if (options.has(option::limit)) {
    return options.text(option::limit) == "all" ? Value()
                                                : options.integer(option::limit, 1, most_terms);
  }
  if (options.has(option::reduce)) {
    const Analysis analysis = session.analysis(options.text(option::analysis)).analysis;
    const auto& words =
        session.training()->terms(analysis, {1, parse_fields(options.text(option::fields))});
    return std::int64_t{std::llround(words.size() * (1 - options.number(option::reduce, 0, 1)))};
  }
  if (options.has(option::limit_like)) {
    return static_cast<std::int64_t>(
        load_feature_set(session, options.text(option::limit_like)).columns());
  }
  if (options.has(option::cutoff)) return {};
  if (purpose == RankFor::listing) return 20;
  return options.text(option::by) == "novelty" ? Value() : Value(1000);
}

std::string_view query_for(const Options& options, RankFor purpose, bool limited) {
  const bool by_category = options.has(option::category) || options.flag(option::per_category);
  if (options.text(option::by) == "novelty") {
    if (!by_category) return "queries/select_novelty.sql";
    return purpose == RankFor::listing || limited ? "queries/top_novelty.sql"
                                                  : "queries/select_novelty_by_category.sql";
  }
  if (options.has(option::window) || options.has(option::most))
    fail("--window and --most need --by novelty");
  if (options.text(option::by) == "conditional")
    return by_category ? "queries/top_conditional_by_category.sql" : "queries/top_conditional.sql";
  if (by_category) return "queries/top_terms_by_category.sql";
  return options.text(option::by) == "documents" ? "queries/common_terms.sql"
                                                 : "queries/top_terms.sql";
}

Query ranking_query(Session& session, const Options& options, RankFor purpose) {
  const Labels& labels = session.training()->labels;
  session.training()->require_labels();
  options.choice(option::combine);
  session.analysis(options.text(option::analysis));
  if (options.has(option::length)) Lengths::parse(options.text(option::length));

  const Value limit = term_limit(session, options, purpose);
  Query query = session.db().query(
      embedded(query_for(options, purpose, limit != Value() || options.has(option::cutoff))));
  query.set(":limit", limit)
      .set(":analysis", options.text(option::analysis))
      .set(":fields", options.text(option::fields))
      .set(":measure", options.text(option::by))
      .set(":combine", options.text(option::combine));
  if (options.has(option::category)) {
    query.set(":category",
              labels.categories[find_category(labels.categories, options.text(option::category))]);
  }
  if (options.has(option::length)) query.set(":lengths", options.text(option::length));
  if (options.has(option::window)) query.set(":window", options.text(option::window));
  if (options.has(option::most)) query.set(":most", options.integer(option::most, 1, most_terms));
  if (options.has(option::cutoff))
    query.set(":cutoff", options.number(option::cutoff, -1e300, 1e300));
  if (options.has(option::min_documents)) {
    query.set(":min_documents", options.integer(option::min_documents, 1, most_terms));
  }
  return query;
}

}  // namespace

const FlagList& ranking_options() {
  static const FlagList list{option::by,           option::combine,       option::category,
                             option::per_category, option::length,        option::fields,
                             option::limit,        option::reduce,        option::cutoff,
                             option::limit_like,   option::min_documents, option::window,
                             option::most,         option::analysis};
  return list;
}

Ranking rank_terms(Session& session, const Options& options, RankFor purpose) {
  const Fields fields = parse_fields(options.text(option::fields));
  // Every query gives term, score and documents, then perhaps the category and more.
  constexpr int first_more = 4;
  Query query = ranking_query(session, options, purpose);
  const std::vector<std::string> columns = query.column_names();
  Ranking ranking;
  if (columns.size() > first_more)
    ranking.more_columns.assign(columns.begin() + first_more, columns.end());
  while (query.next()) {
    RankedTerm& term = ranking.terms.emplace_back();
    term.term = query.text(0);
    term.fields = fields;
    term.score = query.real(1);
    term.documents = query.integer(2);
    if (columns.size() >= first_more && !query.is_null(3)) term.category = query.text(3);
    for (std::size_t i = first_more; i < columns.size(); ++i) term.more.push_back(query.value(i));
  }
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

}  // namespace fstore
