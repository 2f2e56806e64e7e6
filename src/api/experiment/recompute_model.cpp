#include <algorithm>
#include <cmath>
#include <map>

#include "api/catalog.h"
#include "api/check/check_parts.h"
#include "api/experiment/differences.h"
#include "api/experiment/recompute.h"
#include "api/experiment/steps.h"
#include "api/groups.h"
#include "api/train.h"
#include "base/strings.h"
#include "store/evaluations.h"
#include "store/folds.h"
#include "store/models.h"
#include "store/runs.h"
#include "store/slices.h"

namespace fstore {

namespace {

constexpr Aspect model_aspects[] = {
    {"run", model_run_sql},
    {"model",
     "SELECT learner, single_label, categories, features, documents, layout "
     "FROM models WHERE name = ?"},
    {"categories",
     "SELECT position, category FROM model_categories "
     "WHERE model_id = (SELECT id FROM models WHERE name = ?) ORDER BY position",
     1},
    {"scored documents",
     "SELECT split, data_digest FROM evaluations "
     "WHERE model_id = (SELECT id FROM models WHERE name = ?) ORDER BY split",
     1},
    {"metrics", "SELECT * FROM metrics WHERE model = ? ORDER BY split", 2},
    {"category_metrics", "SELECT * FROM category_metrics WHERE model = ? ORDER BY split, category",
     3},
    {"fold_metrics", "SELECT * FROM fold_metrics WHERE model = ? ORDER BY split, repeat, fold", 4},
    {"fold_summary", "SELECT * FROM fold_summary WHERE model = ? ORDER BY split, metric", 5},
    {"fold_predictions",
     "SELECT * FROM fold_predictions WHERE model = ? AND (split, document_id) IN temp.predicted "
     "ORDER BY split, repeat, document_id",
     5, tolerance::weight}};

/// The number of folds, if the figures stored under this split's name are a cross-validation's.
std::optional<std::size_t> folds_in(const std::string& split) {
  const auto folds =
      split.starts_with("cv") ? number_in<std::size_t>(split.substr(2)) : std::nullopt;
  return folds >= 2U && folds <= 1000U ? folds : std::nullopt;
}

/// Repeats the evaluations that `eval` added, on a split or by cross-validation, after `train`.
void evaluate_again(Store& store, const std::string& name, const StringMap& bases,
                    const std::map<std::string, std::size_t>& repeats) {
  Connection& db = store.db();
  const auto run = options_of<ModelRun>(db, model_kind, name);
  const Recipe& recipe = run.recipe;
  const std::int64_t id = id_of(db, model_kind, name);
  const InSlice scope(store, slice_of(db, model_kind, name));
  const StringMap done = evaluation_bases(db, id);
  for (const auto& [split, basis] : bases) {
    if (done.contains(split)) continue;
    if (basis == "model") {
      save_evaluation(db, id, evaluate_split(store, *load_model(db, id), recipe.assign, split));
    } else if (const auto folds = folds_in(split)) {
      const CrossValidation result =
          cross_validate(recipe, store.session().training(), fold_catalog(store),
                         {*folds, std::max<std::size_t>(repeats.at(split), 1), recipe.seed});
      // Format 1 kept the pooled figures alone.
      repeats.at(split) == 0 ? save_evaluation(db, id, result.pooled)
                             : save_cross_validation(db, id, result, !run.figures_only);
    }
  }
}

/// Repeats the evaluations that `eval` made with --group, --where or --target.
void compare_slice_figures(Store& store, const std::vector<SliceEvaluation>& stored,
                           Differences& differences) {
  for (const SliceEvaluation& claimed : stored) {
    EvaluateOptions options{
        .model = claimed.model, .slice = claimed.slice, .group = claimed.grouped_by};
    options.folds = folds_in(claimed.split);
    if (!options.folds) options.split = claimed.split;
    SliceEvaluation found;
    if (claimed.grouped_by) {
      found = evaluate_groups(store, options);
    } else {
      const Evaluation whole = evaluate(store, options);
      found.groups = {GroupFigures::of({}, whole.metrics, whole.documents)};
    }
    const auto alike = [](const Value& a, const Value& b) {
      const auto* x = std::get_if<double>(&a);
      const auto* y = std::get_if<double>(&b);
      return x != nullptr && y != nullptr ? std::abs(*x - *y) <= 1e-9 : a == b;
    };
    if (!std::ranges::equal(
            claimed.table().rows, found.table().rows,
            [&](const Row& a, const Row& b) { return std::ranges::equal(a, b, alike); })) {
      differences.push_back(
          fmt::format("slice_metrics: those for {} differ",
                      claimed.grouped_by.value_or(claimed.slice.where.value_or("another target"))));
    }
  }
}

struct StoredPrediction {
  std::string scores;
  Indices assigned;
};

/// By split, and then by document.
using Predictions = std::map<std::string, std::map<std::int64_t, StoredPrediction>>;

Predictions load_predictions(Connection& db, std::int64_t model_id) {
  Predictions predictions;
  Statement rows = db.query(
      "SELECT split, document_id, scores, label.value FROM packed_predictions "
      "JOIN documents AS d ON d.id = document_id LEFT JOIN json_each(assigned) AS label "
      "WHERE model_id = ?",
      model_id);
  while (rows.next()) {
    StoredPrediction& prediction = predictions[std::string(rows.text(0))][rows.integer(1)];
    prediction.scores = rows.text(2);
    if (!rows.is_null(3)) prediction.assigned.push_back(rows.integer(3));
  }
  return predictions;
}

/// Saved labels follow the model's decision rule or, with --assign proportional, category shares.
void compare_predictions(const Predictions& stored, const Model& model, Session& session,
                         Differences& differences) {
  for (const auto& of_split : stored) {
    std::vector<std::int64_t> ids;
    for (const auto& [id, prediction] : of_split.second) ids.push_back(id);
    const auto documents = session.documents(ids);
    const Scores scores = model.score(*documents);
    const auto first_unlike = [&](const Ragged<std::uint32_t>& assigned) {
      std::size_t row = 0;
      for (const auto& [id, prediction] : of_split.second) {
        if (!holds_scores(prediction.scores, scores[row]) ||
            !std::ranges::equal(prediction.assigned, assigned[row])) {
          break;
        }
        ++row;
      }
      return row;
    };
    std::size_t row = first_unlike(model.assign_all(scores));
    if (row != ids.size())
      row = std::max(row, first_unlike(assign_proportionally(scores, model.shares())));
    if (row == ids.size()) continue;
    differences.push_back(fmt::format("predictions: those of document {} differ", ids[row]));
  }
}

}  // namespace

Differences recompute_model(Store& store, const Run& run, const StringMap& options) {
  const std::string& name = run.name;
  Connection& db = store.db();
  const std::int64_t id = id_of(db, model_kind, name);
  respell_run(db, model_kind, run, parse_options<ModelRun>(run.options).options());
  mark_evaluations(db, name, false);  // let the digests decide what is stale
  // Editing a text deletes its predictions, so only those that are still stored are compared.
  db.run("CREATE TEMP TABLE IF NOT EXISTS predicted (split, document_id)");
  db.run("DELETE FROM temp.predicted");
  db.run(
      "INSERT INTO temp.predicted SELECT split, document_id FROM fold_predictions WHERE model = ?",
      name);
  const Snapshot stored(db, model_aspects, name);
  const Predictions predictions = load_predictions(db, id);
  std::shared_ptr<Model> weights;
  if (db.text("SELECT layout FROM models WHERE id = ?", id)) {
    weights = load_model(db, id);
    weights->parts().fetch_all();
  }
  const StringMap bases = evaluation_bases(db, id);
  std::map<std::string, std::size_t> repeats;
  for (const auto& basis : bases) repeats[basis.first] = stored_repeats(db, name, basis.first);
  const std::vector<SliceEvaluation> by_slice = current_slice_evaluations(db, name);

  auto asked = parse_options<TrainOptions>(options);
  asked.name = name;
  train(store, asked);
  evaluate_again(store, name, bases, repeats);
  Differences differences;
  stored.compare(differences);
  if (weights || !predictions.empty()) {
    const std::shared_ptr<Model> model = load_model(db, id_of(db, model_kind, name));
    if (weights) compare_weights(*weights, *model, store.session(), differences);
    compare_predictions(predictions, *model, store.session(), differences);
  }
  compare_slice_figures(store, by_slice, differences);
  return differences;
}

}  // namespace fstore
