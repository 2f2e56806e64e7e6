#include "api/select.h"

#include <algorithm>
#include <set>

#include "api/refit_options.h"
#include "store/indexing.h"
#include "store/slices.h"
#include "text/unicode.h"

namespace fstore {

namespace {

/// Prevents leakage: fs_ statistics are limited to a fold's training documents, but plain tables
/// are not. Inspects the bytecode, because an authorizer is not told of columns named only in
/// USING.
void refuse_held_out_labels(Connection& db, const Statement& query) {
  Statement from_labels = db.query(
      "SELECT tbl_name FROM sqlite_schema WHERE rootpage = ? AND tbl_name IN "
      "('labels', 'feature_ranks', 'feature_terms', 'packed_predictions', 'audit_findings', "
      "'fold_documents')");
  for (Statement program = db.query(fmt::format("EXPLAIN {}", query.getQuery())); program.next();) {
    const bool opens = is_one_of(program.text(1), "OpenRead ReopenIdx") && program.integer(4) == 0;
    if (!opens || !from_labels.with(program.integer(3)).next()) continue;
    fail(
        "a feature set's --query reads {}, and so would see a fold's held-out labels; "
        "to cross-validate it, count with fs_contingency, or join sets with --union",
        from_labels.text(0));
  }
}

std::vector<RankedTerm> read_terms(Statement& query, Fields usual_fields) {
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
    term.fields = has(field_at) ? parse_fields(query.text(field_at)) : usual_fields;
    if (has(category_at)) term.category = query.text(category_at);
    if (has(score_at)) term.score = query.real(score_at);
  }
  return terms;
}

/// --union and --query do not rank terms, and would otherwise ignore the ranking options silently.
void refuse_unused_options(const SelectOptions& options) {
  if (options.union_of && options.query) fail("pass only one of --union and --query");
  if (!options.union_of && !options.query) return;
  StringMap usual = format_options(RankOptions());
  for (const auto& [name, value] : format_options(options.ranking)) {
    if (usual[name] == value || (options.query && is_one_of(name, "analysis fields"))) continue;
    fail("--{} has no effect with --{}; leave it out", name, options.query ? "query" : "union");
  }
}

void drop_repeats(std::vector<RankedTerm>& terms) {
  std::set<std::tuple<std::string, Fields, std::optional<std::string>>> seen;
  std::erase_if(terms, [&](const RankedTerm& term) {
    return !seen.emplace(term.term, term.fields, term.category).second;
  });
}

/// Selects feature sets on the training split or, in cross-validation, on a fold's training part.
struct Selector {
  Store& store;
  std::shared_ptr<Dataset> training;
  bool in_fold;
  std::set<std::string> open;  // the sets being selected, to detect a set made from itself
  std::set<std::uint64_t>
      held_out;  // hashes of the fold's held-out texts, once another slice is used

  FeatureSet named(const std::string& name) {
    if (!in_fold) return load_feature_set(store.db(), name);
    if (!open.insert(name).second) fail("a feature set is made from itself; select it again");
    const SelectOptions options = options_to_reselect(store.db(), name);
    FeatureSet set =
        options.slice == store.session().slice() ? choose(options) : choose_in_own_slice(options);
    open.erase(name);
    return set;
  }

  /// A set may have another slice than the model that uses it. It is then selected on its own
  /// training documents, less the fold's held-out texts.
  FeatureSet choose_in_own_slice(const SelectOptions& options) const {
    Selector inner = *this;
    const std::shared_ptr<Dataset> whole = store.session().training();
    for (std::size_t row = 0; row < whole->rows(); ++row) {
      if (!std::ranges::binary_search(training->ids, whole->ids[row]))
        inner.held_out.insert(whole->own_hashes[row].normalised);
    }
    const InSlice scope(store, options.slice);
    const std::shared_ptr<Dataset> own = store.session().training();
    Indices rows = all_rows(own->rows());
    std::erase_if(rows, [&](std::uint32_t row) {
      return inner.held_out.contains(own->own_hashes[row].normalised);
    });
    inner.training = subset(own, std::move(rows));
    return inner.choose(options);
  }

  FeatureSet unite(const std::string& names) {
    FeatureSet united;
    for (const std::string_view listed : split(names, ",")) {
      const std::string name(trim(listed));
      const FeatureSet part = named(name);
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

  FeatureSet run_query(const std::string& sql, const RankOptions& options) const {
    FeatureSet set{store.session().analysis(options.analysis), {}, {{"view", ""}}};
    Statement query = store.db().untrusted_select(sql);
    if (in_fold) refuse_held_out_labels(store.db(), query);
    store.session().count_on(training, [&] { set.terms = read_terms(query, options.fields); });
    return set;
  }

  FeatureSet rank(RankOptions options) {
    FeatureSet set{store.session().analysis(options.analysis)};
    options.resolve_limit([&](const std::string& name) { return named(name); });
    if (options.limit_like) set.inputs.push_back({feature_set_kind.noun, *options.limit_like});
    // A fold may have no document of the one category that a set is for. Its terms are then ranked
    // for all categories, so that the fold still has features.
    if (in_fold && options.category &&
        !match_category(training->labels.categories, *options.category))
      options.category.reset();
    set.terms =
        rank_terms(store.db(), store.session(), training, options, RankFor::selecting).terms;
    return set;
  }

  FeatureSet choose(const SelectOptions& options) {
    refuse_unused_options(options);
    FeatureSet set = options.union_of ? unite(*options.union_of)
                     : options.query  ? run_query(*options.query, options.ranking)
                                      : rank(options.ranking);
    if (options.headlines) {
      const RankOptions titles{.by = "documents",
                               .length = Lengths{1, 1},
                               .fields = Fields::title,
                               .limit = no_limit,
                               .analysis = set.analysis.name};
      for (const RankedTerm& term : rank(titles).terms) set.terms.emplace_back(term).score.reset();
    }
    drop_repeats(set.terms);
    number_ranks(set.terms);
    set.inputs.push_back({analysis_kind.noun, set.analysis.name});
    return set;
  }
};

}  // namespace

OptionList SelectOptions::options() {
  return ranking.options() + slice.options() +
         OptionList{
             text_option("union", "A,B", "Instead of ranking, join these feature sets", union_of),
             text_option("query", "SQL",
                         "Instead of ranking, take the terms that a SELECT gives; it may also give "
                         "category, field and score",
                         query),
             flag_option("headlines", "Add every word of the titles as a column of its own",
                         headlines)};
}

std::int64_t make_analysis(Store& store, const std::string& name, const AnalysisOptions& options) {
  store.start_writing();
  return count_stems(store.db(), add_analysis(store.db(), name, options));
}

FeatureSet select_features(Store& store, const std::string& name, SelectOptions options) {
  store.start_writing();
  const RunRecorder recorder(feature_set_kind, name);
  Connection& db = store.db();
  const InSlice scope(store, options.slice);
  scope.note_missing_values();
  const std::shared_ptr<Dataset> training = store.session().training();
  FeatureSet chosen = Selector{store, training, false}.choose(options);
  chosen.inputs.push_back(split_input(scope.save(), "train"));
  for (const RunInput& input : chosen.inputs) {
    if (input.kind != feature_set_kind.noun) continue;
    if (input.name == name)
      fail("a feature set cannot be made from itself; give the new one another name");
    note_if_stale(db, feature_set_kind, input.name);
  }
  if (chosen.terms.empty())
    fail("no term was selected; loosen the options, and see what fstore top lists");
  save_feature_set(db, name, chosen, *training);
  recorder.record(db, options.options(), training->digest(), chosen.inputs);

  FeatureSet stored = load_feature_set(db, name);
  std::multiset<std::string_view> absent;
  for (const RankedTerm& term : stored.terms) {
    if (term.documents == 0) absent.insert(term.term);
  }
  if (!absent.empty()) {
    note("{} in no training document, such as '{}'; terms are stems, as fs_terms gives them",
         counted(absent.size(), "term is", "terms are"), *absent.begin());
  }
  return stored;
}

Block feature_set_block(Store& store, const std::string& name,
                        const std::shared_ptr<Dataset>& training, bool in_fold) {
  return Selector{store, training, in_fold}.named(name).block();
}

}  // namespace fstore
