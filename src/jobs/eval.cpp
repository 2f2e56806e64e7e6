#include <algorithm>
#include <map>

#include "jobs/evaluation.h"
#include "jobs/recipe.h"
#include "jobs/train.h"

namespace fstore {

namespace {

constexpr Flag per_category{"per-category", "", "Give each category's figures"};
constexpr Flag confusions{"confusions", "", "Count which labels are given in place of which"};

void send_confusions(const Evaluation& evaluation, RowSink& rows) {
  const Labels& truth = evaluation.truth;
  const std::uint32_t none = truth.categories.size();
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::int64_t> counts;
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    const auto assigned = evaluation.assigned[row];
    Indices missed;
    Indices wrong;
    for (const std::uint32_t label : truth.of_row[row]) {
      if (std::ranges::count(assigned, label) == 0) missed.push_back(label);
    }
    for (const std::uint32_t label : assigned) {
      if (!truth.has(row, label)) wrong.push_back(label);
    }
    if (missed.empty() != wrong.empty()) (missed.empty() ? missed : wrong).push_back(none);
    for (const std::uint32_t category : missed) {
      for (const std::uint32_t predicted : wrong) ++counts[{category, predicted}];
    }
  }
  std::vector<std::pair<std::pair<std::uint32_t, std::uint32_t>, std::int64_t>> ordered(
      counts.begin(), counts.end());
  std::ranges::stable_sort(ordered, {}, [](const auto& pair) { return -pair.second; });
  const auto name = [&](std::uint32_t category) {
    return category == none ? Value() : truth.categories[category];
  };
  rows.begin({"category", "predicted", "documents"});
  for (const auto& [pair, count] : ordered) rows.add({name(pair.first), name(pair.second), count});
}

/// For a model that cannot be scored again: it has no weights, or has learnt from the split.
void send_kept_figures(Job& job, const std::string& name, const std::string& split) {
  const auto stale =
      job.db().integer("SELECT stale FROM metrics WHERE model = ? AND split = ?", name, split);
  if (!stale || job.options.flag(confusions)) {
    fail(
        "the model '{}' was trained with --all or --figures-only, "
        "so it has only the figures in the view metrics",
        name);
  }
  if (stale == 1)
    job.note("the documents have changed since these figures were made; train the model again");
  job.db()
      .query(fmt::format("SELECT * FROM {} WHERE model = ? AND split = ?",
                         job.options.flag(per_category) ? "category_metrics" : "metrics"),
             name, split)
      .send_to(job.rows);
}

void eval(Job& job) {
  const std::string name = job.options.text(option::model);
  const Options recipe = run_options(job.db(), model_kind, name);
  const bool crossed = job.options.has(option::folds);
  if (crossed && job.options.has(option::evaluated_split))
    fail("--folds uses the training split; leave out --split");
  if (!crossed && (recipe.flag(option::all) || recipe.flag(option::figures_only))) {
    return send_kept_figures(job, name, split_to_evaluate(job.options));
  }
  const Evaluation evaluation =
      crossed ? cross_validate(job.session(), recipe, job.options.integer(option::folds, 2, 1000))
              : score_split(job, name, recipe);

  const std::int64_t id = id_of(job.db(), model_kind, name);
  if (!holds_evaluation(job.db(), id, evaluation) && job.store.try_writing()) {
    // Figures that changed unannounced, as with a table of extra features, put the rest in doubt.
    job.db().run(
        "UPDATE evaluations SET stale = 1 WHERE model_id = ?1 AND EXISTS ("
        "SELECT 1 FROM evaluations WHERE model_id = ?1 AND split = ?2 AND NOT stale)",
        id, evaluation.split);
    save_evaluation(job.db(), id, evaluation);
    if (!crossed) {
      save_predictions(job.db(), id, *job.session().model(name), evaluation.ids, evaluation.scores,
                       evaluation.assigned);
    }
    job.store.commit();
  }
  note_caveats(job, evaluation);
  if (job.options.flag(confusions)) return send_confusions(evaluation, job.rows);
  (job.options.flag(per_category) ? send_category_metrics : send_metrics)(name, evaluation,
                                                                          job.rows);
}

}  // namespace

Verb eval_verb() {
  return {"eval",
          "Score a model on a split, or by cross-validation",
          "fstore eval news.db --per-category",
          {},
          {option::model, option::evaluated_split, per_category, confusions, option::folds},
          eval};
}

}  // namespace fstore
