#include <set>

#include "api/select.h"
#include "api/sql.h"
#include "api/trend.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

void run_top(Invocation& call, const TopOptions& options) {
  const TopTerms top = top_terms(call.store, options);
  std::vector<std::string> columns{"rank", "term", "score", "documents", "wording"};
  columns.insert(columns.end(), top.more_columns.begin(), top.more_columns.end());
  if (top.more_columns == std::vector<std::string>{"in_category"}) columns.emplace_back("leans");
  if (options.ranking.per_category) columns.insert(columns.begin(), "category");
  call.rows.begin(columns);
  for (std::size_t i = 0; i < top.terms.size(); ++i) {
    const RankedTerm& term = top.terms[i];
    Row row{term.rank, term.term, or_null(term.score), term.documents, top.wordings[i]};
    row.insert(row.end(), term.more.begin(), term.more.end());
    if (!top.lean_for.empty()) row.emplace_back(std::string(top.lean_for[i] ? "for" : "against"));
    if (options.ranking.per_category) row.insert(row.begin(), or_null(term.category));
    call.rows.add(std::move(row));
  }
}

void run_trend(Invocation& call, const TrendOptions& options) {
  const Trend found = trend(call.store, call.arguments, options);
  call.figure = {.kind = "line",
                 .x = "period",
                 .y = "share",
                 .series = call.arguments.empty() ? "category" : "term"};
  call.rows.begin(
      {"period", call.arguments.empty() ? "category" : "term", "count", "documents", "share"});
  for (const Trend::Point& point : found.points) {
    for (std::size_t i = 0; i < point.counts.size(); ++i)
      call.rows.add({point.period, found.series[i], point.counts[i], point.documents,
                     ratio(point.counts[i], point.documents)});
  }
}

void run_analysis(Invocation& call, const AnalysisOptions& options) {
  const std::int64_t stems = make_analysis(call.store, call.arguments[0], options);
  call.rows.begin({"analysis", "stems"});
  call.rows.add({call.arguments[0], stems});
}

void run_select(Invocation& call, const SelectOptions& options) {
  const FeatureSet set = select_features(call.store, call.arguments[0], options);
  std::set<std::string_view> categories;
  std::set<std::int64_t> phrases;
  for (const RankedTerm& term : set.terms) {
    if (term.category) categories.insert(*term.category);
    if (term_length(term.term) > 1) phrases.insert(term.feature_id);
  }
  call.rows.begin({"feature_set", "features", "categories", "phrases"});
  call.rows.add({call.arguments[0], static_cast<std::int64_t>(set.columns()),
                 std::ssize(categories), std::ssize(phrases)});
}

struct JudgeOptions {
  std::vector<std::int64_t> sizes;

  OptionList options() {
    const auto parse = [this](const std::string& list) {
      for (const std::string_view size : split(list, ","))
        sizes.push_back(parse_number<std::int64_t>(trim(size), 1, no_limit));
    };
    return {{"sizes", "N,M", "Judge the best N terms, the best M, and so on", parse}};
  }
};

void run_judge(Invocation& call, const JudgeOptions& options) {
  judge_feature_set(call.store, call.arguments[0], options.sizes).send_to(call.rows);
}

}  // namespace

std::vector<Verb> term_verbs() {
  return {
      make_verb(
          run_top,
          {"top", "List the words and phrases that best tell the categories apart (20 by default)",
           "fstore top news.db --category grain --by chi2"}),
      make_verb(run_trend,
                {"trend",
                 "Show the share of a term, or of each category, by day, week or month",
                 "fstore trend news.db \"interest rates\" --by week",
                 {{"TERM", "Words or phrases; by default the categories", false, true}}}),
      make_verb(
          run_analysis,
          {"analysis",
           "Add another way of cutting the texts into terms",
           "fstore analysis news.db paper --tokens letters --stemmer porter --stopwords english",
           {{"NAME", "The new analysis's name"}},
           Access::write}),
      make_verb(run_select, {"select",
                             "Keep the best terms as a named feature set (1,000 by default)",
                             "fstore select news.db best --by ig --combine sum --limit 2000",
                             {{"NAME", "The feature set's name"}},
                             Access::write}),
      make_verb(run_judge,
                {"judge",
                 "Show how far phrases get into a feature set, and what its terms are like",
                 "fstore judge news.db best --sizes 250,1000,2000",
                 {{"SET", "A feature set"}}}),
  };
}

}  // namespace fstore
