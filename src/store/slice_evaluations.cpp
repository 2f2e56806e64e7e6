#include "store/slice_evaluations.h"

#include "store/names.h"

namespace fstore {

namespace {

std::optional<std::string> text_or_none(const Statement& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional<std::string>(row.text(column));
}

}  // namespace

GroupFigures GroupFigures::of(std::optional<std::string> value, const Metrics& metrics,
                              std::size_t documents) {
  const Summary summary = summarise(metrics, documents);
  return {std::move(value),          documents,        metrics.micro_f1, summary.micro_f1,
          summary.baseline_micro_f1, metrics.macro_f1, metrics.accuracy};
}

Table SliceEvaluation::table() const {
  Table table;
  table.columns = {"value",         "documents",         "micro_f1", "micro_f1_low",
                   "micro_f1_high", "baseline_micro_f1", "macro_f1", "accuracy"};
  for (const GroupFigures& group : groups) {
    table.add({or_null(group.value), static_cast<std::int64_t>(group.documents), group.micro_f1,
               group.interval.low, group.interval.high, group.baseline_micro_f1, group.macro_f1,
               group.accuracy});
  }
  return table;
}

void save_slice_evaluation(Connection& db, const SliceEvaluation& evaluation) {
  const std::int64_t id = id_of(db, model_kind, evaluation.model);
  const auto& [where, target] = evaluation.slice;
  std::vector<std::int64_t> replaced;
  for (Statement row =
           db.query("SELECT rowid, condition, target, grouped_by FROM slice_evaluations "
                    "WHERE model_id = ? AND split = ?",
                    id, evaluation.split);
       row.next();) {
    const Slice slice{text_or_none(row, 1), text_or_none(row, 2)};
    if (slice == evaluation.slice &&
        is_same_expression(text_or_none(row, 3), evaluation.grouped_by))
      replaced.push_back(row.integer(0));
  }
  Statement erase = db.query("DELETE FROM slice_evaluations WHERE rowid = ?");
  for (const std::int64_t row : replaced) erase.with(row).run();
  Statement insert = db.query(
      "INSERT INTO slice_evaluations SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, number "
      "FROM revision");
  for (const GroupFigures& group : evaluation.groups) {
    insert
        .with(id, evaluation.split, where, target, evaluation.grouped_by, group.value,
              group.documents, group.micro_f1, group.interval.low, group.interval.high,
              group.baseline_micro_f1, group.macro_f1, group.accuracy)
        .run();
  }
}

std::vector<SliceEvaluation> current_slice_evaluations(Connection& db, const std::string& model) {
  std::vector<SliceEvaluation> all;
  Statement row = db.query(
      "SELECT e.* FROM slice_evaluations AS e JOIN models AS m ON m.id = model_id "
      "WHERE name = ? AND revision = (SELECT number FROM revision) "
      "ORDER BY split, condition, target, grouped_by, e.rowid",
      model);
  const auto text = [&](int column) { return text_or_none(row, column); };
  while (row.next()) {
    const Slice slice{text(2), text(3)};
    if (all.empty() || all.back().split != row.text(1) || all.back().slice != slice ||
        all.back().grouped_by != text(4))
      all.push_back({model, std::string(row.text(1)), slice, text(4)});
    all.back().groups.push_back({text(5), static_cast<std::size_t>(row.integer(6)), row.real(7),
                                 Interval{row.real(8), row.real(9)}, row.real(10), row.real(11),
                                 row.real(12)});
  }
  return all;
}

void delete_groups_of_deleted_documents(Connection& db) {
  db.run(
      "DELETE FROM slice_evaluations WHERE grouped_by NOT NULL AND EXISTS ("
      "SELECT 1 FROM edits WHERE document_id NOT IN (SELECT id FROM documents))");
}

}  // namespace fstore
