#include <algorithm>
#include <set>

#include "base/strings.h"
#include "jobs/analysis.h"
#include "jobs/feature_sets.h"
#include "text/unicode.h"

namespace fstore {

namespace {

/// The sets being chosen just now, so that one made from itself is an error and not a loop.
class Choosing {
 public:
  explicit Choosing(const Options& options) : options_(to_json(options.given())) {
    if (!open_.insert(options_).second) fail("a feature set is made from itself; select it again");
  }
  ~Choosing() { open_.erase(options_); }

 private:
  static inline std::set<std::string> open_;
  std::string options_;
};

FeatureSet unite(Session& session, const std::string& names) {
  FeatureSet united;
  for (const std::string_view listed : split(names, ",")) {
    const std::string name(trim(listed));
    const FeatureSet part = load_feature_set(session, name);
    if (united.inputs.empty()) united.analysis = part.analysis;
    if (part.analysis.id != united.analysis.id) {
      fail(
          "--union: '{}' is of the analysis '{}', and the set before it of '{}'; pass both to "
          "train --features instead",
          name, part.analysis.name, united.analysis.name);
    }
    united.terms.insert(united.terms.end(), part.terms.begin(), part.terms.end());
    united.inputs.push_back({feature_set_kind.noun, name});
  }
  return united;
}

/// The fs_ statistics count a fold's own documents, but the tables stay whole. This goes by the
/// query's program, because an authorizer is not told of columns that only a USING names.
void refuse_held_out_labels(Database db, const Query& query) {
  Query from_labels = db.query(
      "SELECT tbl_name FROM sqlite_schema WHERE rootpage = ? AND tbl_name IN "
      "('labels', 'feature_ranks', 'feature_terms', 'packed_predictions', 'audit_findings')");
  for (Query program = db.query(fmt::format("EXPLAIN {}", query.sql())); program.next();) {
    const bool opens = is_one_of(program.text(1), "OpenRead ReopenIdx") && program.integer(4) == 0;
    if (!opens || !from_labels.with(program.integer(3)).next()) continue;
    fail(
        "a feature set's --query reads {}, and so would see a fold's held-out labels; "
        "to cross-validate it, count with fs_contingency, or join sets with --union",
        from_labels.text(0));
  }
}

std::vector<RankedTerm> terms_from_query(Session& session, const Options& options) {
  Query query = session.db().untrusted_select(options.text(option::terms_query));
  if (session.has_stand_in()) refuse_held_out_labels(session.db(), query);
  const std::vector<std::string> names = query.column_names();
  const auto column = [&](std::string_view name) {
    const auto found =
        std::ranges::find(names, name, [](const std::string& given) { return fold_case(given); });
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
  };
  const int term_at = std::max(column("term"), 0);
  const int field_at = column("field");
  const int category_at = column("category");
  const int score_at = column("score");
  const auto has = [&](int at) { return at >= 0 && !query.is_null(at); };

  std::vector<RankedTerm> terms;
  while (query.next()) {
    if (trim(query.text(term_at)).empty()) continue;
    RankedTerm& term = terms.emplace_back();
    term.term = collapse_spaces(trim(query.text(term_at)));
    if (term_length(term.term) > max_ngram_length) {
      fail("--query: expected terms of at most {} stems, found '{:.60}…'", max_ngram_length,
           term.term);
    }
    term.fields = parse_fields(has(field_at) ? std::string(query.text(field_at))
                                             : options.text(option::fields));
    if (has(category_at)) term.category = query.text(category_at);
    if (has(score_at)) term.score = query.real(score_at);
  }
  return terms;
}

/// A set that is not ranked would silently pass over the options of ranking.
void refuse_unused_options(const Options& options) {
  const bool united = options.has(option::union_of);
  if (!united && !options.has(option::terms_query)) return;
  for (const Flag& option : ranking_options()) {
    if (!united && (option.name == option::analysis.name || option.name == option::fields.name))
      continue;
    if (option.value.empty() ? !options.flag(option) : options.text(option) == option.fallback)
      continue;
    fail("--{} has no effect with --{}; leave it out", option.name, united ? "union" : "query");
  }
}

void drop_repeats(std::vector<RankedTerm>& terms) {
  std::set<std::tuple<std::string, Fields, std::optional<std::string>>> seen;
  std::erase_if(terms, [&](const RankedTerm& term) {
    return !seen.emplace(term.term, term.fields, term.category).second;
  });
}

/// A fold may have no document of the one category that a set is for. Its terms are then ranked for
/// all categories, so that the fold still has features.
Options ranking_for(Session& session, Options options) {
  if (!session.has_stand_in() || !options.has(option::category)) return options;
  if (!match_category(session.training()->labels.categories, options.text(option::category)))
    options.erase(option::category);
  return options;
}

}  // namespace

const FlagList& selection_options() {
  static const FlagList list =
      ranking_options() + FlagList{option::union_of, option::terms_query, option::headlines};
  return list;
}

FeatureSet choose_feature_set(Session& session, const Options& options) {
  const Choosing choosing(options);
  refuse_unused_options(options);
  FeatureSet set;
  if (options.has(option::union_of)) {
    if (options.has(option::terms_query)) fail("pass only one of --union and --query");
    set = unite(session, options.text(option::union_of));
  } else {
    set.analysis = session.analysis(options.text(option::analysis));
    set.terms = options.has(option::terms_query)
                    ? terms_from_query(session, options)
                    : rank_terms(session, ranking_for(session, options), RankFor::selecting).terms;
  }
  if (options.flag(option::headlines)) {
    Options titles;
    titles.set(option::analysis, set.analysis.name)
        .set(option::by, "documents")
        .set(option::fields, "title");
    titles.set(option::length, "1").set(option::limit, "all");
    for (RankedTerm& term : rank_terms(session, titles, RankFor::selecting).terms) {
      term.score.reset();
      set.terms.push_back(std::move(term));
    }
  }
  drop_repeats(set.terms);
  number_ranks(set.terms);
  set.inputs.push_back({"split", "train"});
  set.inputs.push_back({analysis_kind.noun, set.analysis.name});
  if (options.has(option::terms_query)) set.inputs.push_back({"view", ""});
  if (options.has(option::limit_like))
    set.inputs.push_back({feature_set_kind.noun, options.text(option::limit_like)});
  return set;
}

}  // namespace fstore
