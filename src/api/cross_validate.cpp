#include "api/cross_validate.h"

#include "api/catalog.h"
#include "api/refit_options.h"
#include "store/evaluations.h"
#include "store/folds.h"
#include "store/models.h"
#include "store/slice_evaluations.h"
#include "store/slices.h"

namespace fstore {

namespace {

constexpr const char* folds_with_split = "--folds uses the training split; leave out --split";

CrossValidation validate_in_slice(Store& store, const Recipe& recipe, const FoldPlan& plan) {
  return cross_validate(recipe, store.session().training(), fold_catalog(store), plan);
}

void keep_cross_validation(Store& store, const std::string& model, const ModelRun& run,
                           const CrossValidation& result) {
  Connection& db = store.db();
  const std::int64_t id = id_of(db, model_kind, model);
  if (holds_cross_validation(db, id, result) || !store.try_writing()) return;
  if (!holds_evaluation(db, id, result.pooled)) mark_unnoticed_change(db, model, result.pooled);
  save_cross_validation(db, id, result, !run.figures_only);
}

}  // namespace

CrossValidation cross_validate(Store& store, const EvaluateOptions& options) {
  if (options.split) fail(folds_with_split);
  if ((options.repeats > 1 || options.per_fold) &&
      (options.per_category || options.confusions || options.group))
    fail(
        "--per-category, --confusions and --group pool one repeat's folds; leave out --repeats and "
        "--per-fold");
  Connection& db = store.db();
  const std::string name = model_named(db, options.model);
  const auto run = options_to_refit(db, name);
  const Slice slice = options.slice.or_else(run.slice);
  const InSlice scope(store, slice, stored_categories(db, name));
  CrossValidation result = validate_in_slice(
      store, run.recipe, {options.folds.value_or(0), options.repeats, run.recipe.seed});
  if (slice == run.slice) {
    keep_cross_validation(store, name, run, result);
  } else {
    keep_slice_figures(store, name, slice, result.pooled);
  }
  if (!options.group) store.commit();  // `evaluate_groups` has more to save
  note_caveats(result.pooled);
  return result;
}

std::vector<Comparison> compare_by_folds(Store& store, const std::string& a, const std::string& b,
                                         const CompareOptions& options) {
  if (options.split != "test") fail(folds_with_split);
  Connection& db = store.db();
  const Slice slice = common_slice(db, a, b);
  const InSlice scope(store, slice, stored_categories(db, a));
  const FoldPlan plan{options.folds.value_or(0), options.repeats, options.seed};
  const std::array names{model_named(db, a), model_named(db, b)};
  std::array<ModelRun, 2> runs;
  std::array<CrossValidation, 2> results;
  for (const std::size_t i : {0, 1}) runs[i] = options_to_refit(db, names[i]);
  for (const std::size_t i : {0, 1}) results[i] = validate_in_slice(store, runs[i].recipe, plan);
  for (const std::size_t i : {0, 1}) {
    // Only what eval would give for the model is kept as its figures.
    if (slice == runs[i].slice && plan.seed == runs[i].recipe.seed)
      keep_cross_validation(store, names[i], runs[i], results[i]);
  }
  store.commit();
  note_caveats(results[0].pooled);

  std::vector<Comparison> rows;
  for (const auto& [name, member] : named_metrics) {
    if (!is_one_of(name, "micro_f1 macro_f1 micro_breakeven macro_breakeven accuracy")) continue;
    Comparison row{
        name, variation_of(results[0].values(member)).mean,
        variation_of(results[1].values(member)).mean,
        fmt::format("corrected resampled t-test over {} folds", results[0].folds.size())};
    if (const std::optional<TTest> test = test_folds(results[1], results[0], member)) {
      row.t = test->t;
      row.p = test->p;
      row.interval = test->interval;
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace fstore
