#include "store/folds.h"

#include "base/json_value.h"
#include "store/evaluations.h"
#include "store/table_rows.h"

namespace fstore {

namespace {

std::int64_t evaluation_id(Connection& db, std::int64_t model_id, const CrossValidation& result) {
  return db
      .integer("SELECT id FROM evaluations WHERE model_id = ? AND split = ?", model_id,
               result.pooled.split)
      .value_or(0);
}

void save_fold_predictions(Connection& db, std::int64_t id, const CrossValidation& result) {
  const std::vector<std::string>& names = result.pooled.truth.categories;
  Statement insert = db.query("INSERT INTO fold_documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const FoldResult& fold : result.folds) {
    for (const FoldPrediction& own : fold.predictions) {
      nlohmann::json labels = nlohmann::json::array();
      for (const std::uint32_t label : own.assigned) labels.push_back(names[label]);
      insert
          .with(id, fold.repeat, fold.fold, result.pooled.ids[own.row], names[own.best], own.score,
                own.probability, dump(labels), own.correct)
          .run();
    }
  }
}

}  // namespace

Table fold_table(const CrossValidation& result) {
  Table table;
  table.columns = {"repeat", "fold", "training_documents", "documents"};
  for (const NamedMetric& metric : named_metrics) table.columns.emplace_back(metric.name);
  for (const FoldResult& fold : result.folds) {
    Row row{fold.repeat, fold.fold, fold.training_documents, std::ssize(fold.predictions)};
    for (const NamedMetric& metric : named_metrics) row.emplace_back(fold.metrics.*metric.member);
    table.add(std::move(row));
  }
  return table;
}

void save_cross_validation(Connection& db, std::int64_t model_id, const CrossValidation& result,
                           bool with_predictions) {
  save_evaluation(db, model_id, result.pooled);
  const std::int64_t id = evaluation_id(db, model_id, result);
  insert_rows(db, "fold_evaluations", fold_table(result).led_by("evaluation_id", id));
  for (const NamedMetric& metric : named_metrics) {
    const Variation over_folds = variation_of(result.values(metric.member));
    db.run("INSERT INTO fold_spreads VALUES (?, ?, ?, ?)", id, metric.name, over_folds.mean,
           over_folds.deviation);
  }
  if (with_predictions) save_fold_predictions(db, id, result);
}

bool holds_cross_validation(Connection& db, std::int64_t model_id, const CrossValidation& result) {
  return holds_evaluation(db, model_id, result.pooled) &&
         holds_rows(db, "fold_evaluations WHERE evaluation_id = ? ORDER BY repeat, fold",
                    evaluation_id(db, model_id, result), fold_table(result));
}

std::size_t stored_repeats(Connection& db, std::string_view model, std::string_view split) {
  return db
      .integer("SELECT repeats FROM cross_validations WHERE model = ? AND split = ?", model, split)
      .value_or(0);
}

}  // namespace fstore
