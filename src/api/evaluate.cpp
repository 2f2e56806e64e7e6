#include "api/evaluate.h"

#include <algorithm>
#include <map>
#include <set>

#include "api/catalog.h"
#include "api/cross_validate.h"
#include "api/label/renamed_model.h"
#include "read/names.h"
#include "store/evaluations.h"
#include "store/models.h"
#include "store/predictions.h"
#include "store/slice_evaluations.h"
#include "store/slices.h"

namespace fstore {

namespace {

Evaluation stored_figures(Connection& db, const EvaluateOptions& options) {
  std::optional<Evaluation> stored = load_evaluation(db, options.model, options.stored_split());
  if (!stored || options.confusions || options.group || options.slice.any()) {
    fail(
        "the model '{}' was trained with --all or --figures-only, so it has only the figures in "
        "the view metrics",
        options.model);
  }
  if (figures_are_stale(db, options.model, stored->split) == true)
    note(
        "the documents have changed since these figures were made; fstore retrain --model NAME "
        "makes them again");
  return std::move(*stored);
}

/// Renumbers an evaluation's labels to match the longer category list of `all`.
Ragged<std::uint32_t> renumbered(const Evaluation& evaluation, Ragged<std::uint32_t> labels,
                                 const Labels& all) {
  return Labels{evaluation.truth.categories, std::move(labels)}
      .restricted_to(all.categories)
      .of_row;
}

/// Assigns each category to as many documents as truly have it, so that F1 equals the break-even
/// point. A category that the model lacks is never assigned.
Ragged<std::uint32_t> labels_at_breakeven(const Evaluation& evaluation) {
  std::vector<double> shares;
  for (const double size : evaluation.truth.sizes()) shares.push_back(size / evaluation.documents);
  return assign_proportionally(evaluation.scores, shares);
}

/// The pairs paper's t-test of break-even points, over the categories that occur in the split.
std::optional<TTest> test_breakevens(const Evaluation& a, const Evaluation& b) {
  const auto breakevens = [](const Evaluation& of) {
    std::map<std::string, double> by_name;
    for (std::size_t i = 0; i < of.truth.categories.size(); ++i) {
      const CategoryMetrics& own = of.metrics.categories[i];
      if (own.positives != 0) by_name[of.truth.categories[i]] = own.breakeven;
    }
    std::vector<double> points;
    points.reserve(by_name.size());
    for (const auto& named : by_name) points.push_back(named.second);
    return points;
  };
  return paired_t_test(breakevens(b), breakevens(a));
}

Option repeats_option(std::size_t& repeats) {
  return number_option("repeats", "N", "Cross-validate this many times, with other folds", repeats,
                       1, 1000);
}

}  // namespace

OptionList EvaluateOptions::options() {
  return {model_name_option(model),
          text_option("split", "NAME", "The split to score (default: test)", split),
          flag_option("per-category", "Give each category's figures", per_category),
          flag_option("confusions", "Count which labels are given in place of which", confusions),
          number_option("folds", "K", "Cross-validate the model's recipe on the training split",
                        folds, 2, 1000),
          repeats_option(repeats),
          flag_option("per-fold", "Give each fold's figures", per_fold),
          text_option("where", "SQL", "Score these documents, in place of the model's own --where",
                      slice.where),
          text_option("target", "COLUMN|SQL",
                      "Take the truth from here, in place of the model's own", slice.target),
          text_option("group", "COLUMN|SQL",
                      "Give the figures for each value of this column or expression", group)};
}

std::string EvaluateOptions::stored_split() const {
  return folds ? fmt::format("cv{}", *folds) : reading::normal_split(split.value_or("test"));
}

Evaluation evaluate(Store& store, EvaluateOptions options) {
  Connection& db = store.db();
  options.model = model_named(db, options.model);
  const std::string& name = options.model;
  const auto run = options_of<ModelRun>(db, model_kind, name);
  if (options.folds) return cross_validate(store, options).pooled;
  if (options.repeats > 1 || options.per_fold) fail("--repeats and --per-fold need --folds");
  if (run.all || run.figures_only) return stored_figures(db, options);
  const Slice slice = options.slice.or_else(run.slice);
  const InSlice scope(store, slice, stored_categories(db, name));
  Evaluation evaluation = score_stored_model(store, name, options.stored_split());
  // The stored figures and predictions go by the model's own names, so renamed ones are not kept.
  const bool is_renamed = !slice.target && renamed_categories(db, name);
  if (is_renamed) evaluation = after_renames(db, name, std::move(evaluation));

  const std::int64_t id = id_of(db, model_kind, name);
  if (slice != run.slice) {
    keep_slice_figures(store, name, slice, evaluation);
    if (!options.group) store.commit();  // `evaluate_groups` has more to save
  } else if (!is_renamed && !holds_evaluation(db, id, evaluation) && store.try_writing()) {
    mark_unnoticed_change(db, name, evaluation);
    save_evaluation(db, id, evaluation);
    save_predictions(db, id, *store.session().model(name), evaluation.ids, evaluation.scores,
                     evaluation.assigned);
    if (!options.group) store.commit();
  }
  note_caveats(evaluation);
  return evaluation;
}

LabelErrors label_errors(const Evaluation& evaluation, std::size_t row) {
  LabelErrors errors;
  const auto assigned = evaluation.assigned[row];
  for (const std::uint32_t label : evaluation.truth.of_row[row]) {
    if (std::ranges::count(assigned, label) == 0) errors.missed.push_back(label);
  }
  for (const std::uint32_t label : assigned) {
    if (!evaluation.truth.has(row, label)) errors.wrong.push_back(label);
  }
  return errors;
}

std::vector<Confusion> confusions_of(const Evaluation& evaluation) {
  const Labels& truth = evaluation.truth;
  const std::uint32_t none = truth.categories.size();
  std::map<std::pair<std::uint32_t, std::uint32_t>, Indices> rows_of;
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    auto [missed, wrong] = label_errors(evaluation, row);
    if (missed.empty() != wrong.empty()) (missed.empty() ? missed : wrong).push_back(none);
    for (const std::uint32_t category : missed) {
      for (const std::uint32_t predicted : wrong) rows_of[{category, predicted}].push_back(row);
    }
  }
  const auto name = [&](std::uint32_t category) {
    return category == none ? std::nullopt : std::optional(truth.categories[category]);
  };
  std::vector<Confusion> confusions;
  confusions.reserve(rows_of.size());
  for (const auto& [pair, rows] : rows_of)
    confusions.push_back({name(pair.first), name(pair.second), std::ssize(rows), rows});
  std::ranges::stable_sort(confusions, std::greater(), &Confusion::documents);
  return confusions;
}

OptionList CompareOptions::options() {
  return {text_option("split", "NAME", "The split to score", split),
          number_option("folds", "K",
                        "Cross-validate both recipes on the same folds of the training split",
                        folds, 2, 1000),
          repeats_option(repeats), seed_option(seed)};
}

std::vector<Comparison> compare(Store& store, const std::string& a, const std::string& b,
                                const CompareOptions& options) {
  if (options.folds) return compare_by_folds(store, a, b, options);
  if (options.repeats > 1) fail("--repeats needs --folds");
  const InSlice scope(store, common_slice(store.db(), a, b), stored_categories(store.db(), a));
  const Evaluation of_a = after_renames(store.db(), a, score_stored_model(store, a, options.split));
  const Evaluation of_b = after_renames(store.db(), b, score_stored_model(store, b, options.split));
  if (of_a.ids != of_b.ids)
    fail("one model is single-label and the other is not; train both on the same documents");
  std::set<std::string> names(of_a.truth.categories.begin(), of_a.truth.categories.end());
  names.insert(of_b.truth.categories.begin(), of_b.truth.categories.end());
  const Labels truth = of_a.truth.restricted_to({names.begin(), names.end()});

  const auto by_documents = [&](const char* metric, double Metrics::*figure, Average average,
                                const auto& labels_of) {
    const F1Difference found =
        test_f1_difference(renumbered(of_b, labels_of(of_b), truth),
                           renumbered(of_a, labels_of(of_a), truth), truth, average, options.seed);
    return Comparison{metric,
                      of_a.metrics.*figure,
                      of_b.metrics.*figure,
                      "paired permutation test over documents",
                      {},
                      found.p,
                      found.interval};
  };
  const auto assigned = std::mem_fn(&Evaluation::assigned);
  const std::optional<TTest> t_test = test_breakevens(of_a, of_b);
  return {by_documents("micro_f1", &Metrics::micro_f1, Average::micro, assigned),
          by_documents("macro_f1", &Metrics::macro_f1, Average::macro, assigned),
          by_documents("micro_breakeven", &Metrics::micro_breakeven, Average::micro,
                       labels_at_breakeven),
          {"macro_breakeven", of_a.metrics.macro_breakeven, of_b.metrics.macro_breakeven,
           "paired t-test over categories", t_test ? std::optional(t_test->t) : std::nullopt,
           t_test ? std::optional(t_test->p) : std::nullopt}};
}

Evaluation score_stored_model(Store& store, const std::string& name, const std::string& split) {
  const Assign assign = options_of<ModelRun>(store.db(), model_kind, name).recipe.assign;
  const std::shared_ptr<Model> model = open_model(store, name);
  Evaluation evaluation = evaluate_split(store, *model, assign, reading::normal_split(split));
  const auto learnt = model->training_ids().all();
  const std::vector<std::int64_t> unlabelled = model->unlabelled_ids();
  const std::size_t seen = std::ranges::count_if(evaluation.ids, [&](std::int64_t id) {
    return std::ranges::binary_search(learnt, id) || std::ranges::binary_search(unlabelled, id);
  });
  if (seen != 0) {
    note("the model '{}' learnt from {} of these, so the figures flatter it", name,
         counted(seen, "document"));
  }
  return evaluation;
}

Evaluation evaluate_split(Store& store, const Model& model, Assign assign,
                          const std::string& split) {
  const std::shared_ptr<Dataset> documents = store.session().split(split);
  if (documents->labels.of_row.items.empty()) {
    fail(
        "the split '{}' has no labelled documents; see fstore info, or cross-validate with eval "
        "--folds 5",
        split);
  }
  Evaluation evaluation = evaluate_model(model, assign, documents);
  evaluation.split = split;
  return evaluation;
}

Slice common_slice(Connection& db, const std::string& a, const std::string& b) {
  const Slice of_a = slice_of(db, model_kind, model_named(db, a));
  const Slice of_b = slice_of(db, model_kind, model_named(db, b));
  if (!of_a.has_same_target(of_b)) {
    fail("'{}' predicts {} and '{}' predicts {}; compare models that have the same --target", a,
         of_a.target.value_or("the labels"), b, of_b.target.value_or("the labels"));
  }
  Slice common = of_a.or_else(of_b);
  if (of_a.has_same_where(of_b)) return common;
  if (of_a.where && of_b.where)
    common.where = fmt::format("(\n{}\n) AND (\n{}\n)", *of_a.where, *of_b.where);
  note(
      "the models differ in --where, so both are scored on the documents that they have in common");
  return common;
}

void keep_slice_figures(Store& store, const std::string& model, const Slice& slice,
                        const Evaluation& evaluation) {
  if (!store.try_writing()) return;
  const GroupFigures whole = GroupFigures::of({}, evaluation.metrics, evaluation.documents);
  save_slice_evaluation(store.db(), {model, evaluation.split, slice, {}, {whole}});
}

void mark_unnoticed_change(Connection& db, const std::string& model, const Evaluation& evaluation) {
  if (figures_are_stale(db, model, evaluation.split) == false) mark_evaluations(db, model, true);
}

void note_caveats(const Evaluation& evaluation) {
  if (evaluation.documents == 0) {
    note("there are too few labelled documents to hold any out, so there are no figures");
  } else if (evaluation.documents < few_documents) {
    note("these figures rest on only {}, so they say little",
         counted(evaluation.documents, "document"));
  }
  std::vector<std::string> untested;
  for (std::size_t i = 0; i < evaluation.scores.columns() && evaluation.documents != 0; ++i) {
    if (evaluation.metrics.categories[i].positives == 0)
      untested.push_back(evaluation.truth.categories[i]);
  }
  if (!untested.empty()) {
    note(
        "these figures do not say whether the model finds {}, for lack of documents to test on: {}",
        counted(untested.size(), "category", "categories"), some_of(untested, 6));
  }
  const auto unknown = std::span(evaluation.truth.categories).subspan(evaluation.scores.columns());
  if (unknown.empty()) return;
  note("{} as missed, because the model has no such category: {}",
       counted(evaluation.unseen_labels, "label counts", "labels count"),
       some_of({unknown.begin(), unknown.end()}));
}

}  // namespace fstore
