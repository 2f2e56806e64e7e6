#include "store/evaluations.h"

#include <algorithm>

#include "base/strings.h"
#include "store/runs.h"
#include "store/table_rows.h"

namespace fstore {

namespace {

/// With the names and in the order of the view `metrics`, from `split` to `basis`.
Table figures(const Evaluation& evaluation) {
  Table table;
  table.columns = {"split", "documents"};
  Row row{evaluation.split, static_cast<std::int64_t>(evaluation.documents)};
  for (const auto& [name, member] : named_metrics) {
    table.columns.emplace_back(name);
    row.emplace_back(evaluation.metrics.*member);
  }
  table.columns.insert(table.columns.end(), {"unseen_labels", "basis"});
  row.insert(row.end(), {evaluation.unseen_labels, evaluation.basis});
  table.add(row);
  return table;
}

Table category_figures(const Evaluation& evaluation) {
  Table table;
  table.columns = {"category",  "positives", "tp", "fp",        "fn",
                   "precision", "recall",    "f1", "breakeven", "breakeven_hits"};
  for (std::size_t i = 0; i < evaluation.truth.categories.size(); ++i) {
    const CategoryMetrics& m = evaluation.metrics.categories[i];
    table.add({evaluation.truth.categories[i], m.positives, m.tp, m.fp, m.fn, m.precision, m.recall,
               m.f1, m.breakeven, m.breakeven_hits});
  }
  std::ranges::sort(table.rows, {}, [](const Row& row) { return std::get<std::string>(row[0]); });
  return table;
}

}  // namespace

void save_evaluation(Connection& db, std::int64_t model_id, const Evaluation& evaluation) {
  db.run("DELETE FROM evaluations WHERE model_id = ? AND split = ?", model_id, evaluation.split);
  insert_rows(db, "evaluations",
              figures(evaluation)
                  .led_by("data_digest", digest_text(evaluation.data_digest))
                  .led_by("model_id", model_id));
  insert_rows(db, "category_evaluations",
              category_figures(evaluation).led_by("evaluation_id", db.getLastInsertRowid()));
}

bool holds_evaluation(Connection& db, std::int64_t model_id, const Evaluation& evaluation) {
  const auto id = db.integer(
      "SELECT id FROM evaluations WHERE (model_id, split, data_digest, stale) = (?, ?, ?, 0)",
      model_id, evaluation.split, digest_text(evaluation.data_digest));
  return id && holds_rows(db, "evaluations WHERE id = ?", *id, figures(evaluation)) &&
         holds_rows(db, "category_evaluations WHERE evaluation_id = ? ORDER BY category", *id,
                    category_figures(evaluation));
}

std::optional<Evaluation> load_evaluation(Connection& db, std::string_view model,
                                          std::string_view split) {
  Statement row = db.query("SELECT * FROM metrics WHERE model = ? AND split = ?", model, split);
  if (!row.next()) return std::nullopt;
  Evaluation stored{std::string(split), row.getColumn("basis")};
  stored.documents = row.getColumn("documents").getInt64();
  stored.unseen_labels = row.getColumn("unseen_labels").getInt64();
  for (const auto& [name, member] : named_metrics) stored.metrics.*member = row.getColumn(name);
  Statement own = db.query(
      "SELECT category, tp, fp, fn, positives, breakeven_hits, precision, recall, f1, breakeven, "
      "category IN (SELECT category FROM models JOIN model_categories ON model_id = id "
      "WHERE name = ?1) AS known "
      "FROM category_metrics WHERE model = ?1 AND split = ?2 ORDER BY known DESC, category",
      model, split);
  const auto count = [&](int column) { return own.getColumn(column).getUInt(); };
  std::size_t known = 0;
  while (own.next()) {
    known += count(10);
    stored.truth.categories.emplace_back(own.text(0));
    stored.metrics.categories.push_back({count(1), count(2), count(3), count(4), count(5),
                                         own.real(6), own.real(7), own.real(8), own.real(9)});
  }
  stored.scores = Scores(0, known);
  return stored;
}

std::optional<bool> figures_are_stale(Connection& db, std::string_view model,
                                      const std::optional<std::string>& split) {
  const auto stale = db.integer(
      "SELECT max(stale) FROM metrics WHERE model = ? AND split = ifnull(?, split)", model, split);
  return stale ? std::optional(*stale != 0) : std::nullopt;
}

StringMap evaluation_bases(Connection& db, std::int64_t model_id) {
  StringMap bases;
  for (Statement all =
           db.query("SELECT split, basis FROM evaluations WHERE model_id = ?", model_id);
       all.next();)
    bases.emplace(all.text(0), all.text(1));
  return bases;
}

void mark_evaluations(Connection& db, std::string_view model, bool stale, std::string_view basis) {
  db.run("UPDATE evaluations SET stale = ? WHERE basis GLOB ? AND model_id = ?", stale, basis,
         find_id(db, model_kind, model));
}

void mark_evaluations_of_split_stale(Connection& db, std::string_view split,
                                     std::optional<std::int64_t> slice_id) {
  db.run(
      "UPDATE evaluations SET stale = 1 WHERE (split = ?1 OR (?1 = 'train' AND basis <> 'model')) "
      "AND model_id IN (SELECT model_id FROM model_slices WHERE slice_id IS ?2)",
      split, slice_id);
}

Table metrics_table(const std::string& model, const Evaluation& evaluation) {
  Table table = figures(evaluation).led_by("model", model);
  if (evaluation.documents == 0) table.rows.clear();
  return table;
}

Table category_metrics_table(const std::string& model, const Evaluation& evaluation) {
  return category_figures(evaluation).led_by("split", evaluation.split).led_by("model", model);
}

}  // namespace fstore
