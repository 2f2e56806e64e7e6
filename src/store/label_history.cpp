#include "store/label_history.h"

#include "base/options.h"
#include "base/strings.h"
#include "read/decode.h"
#include "store/splits.h"

namespace fstore {

namespace {

constexpr Choice<LabelOrigin> label_origins[] = {
    {"file", LabelOrigin::file},     {"terminal", LabelOrigin::terminal},
    {"rename", LabelOrigin::rename}, {"undo", LabelOrigin::undo},
    {"ingest", LabelOrigin::ingest}, {"sql", LabelOrigin::sql}};

/// Reads a value of the view `packed_labels`.
Labelling unpacked_labels(const Statement& row, int column) {
  if (row.is_null(column)) return {};
  if (row.text(column).empty()) return {.no_category = true};
  Labelling labelling;
  for (const std::string_view label : split(row.text(column), "\x1F"))
    labelling.categories.emplace(label);
  return labelling;
}

}  // namespace

std::optional<std::int64_t> close_label_step(Connection& db, LabelOrigin origin,
                                             const std::optional<std::string>& source) {
  tidy_labels(db);
  db.run(
      "UPDATE label_changes AS c SET new_labels = "
      "(SELECT labels FROM packed_labels WHERE document_id = c.document_id) WHERE step_id IS NULL");
  db.run("DELETE FROM label_changes WHERE step_id IS NULL AND old_labels IS new_labels");
  if (origin != LabelOrigin::rename &&
      !db.integer("SELECT 1 FROM label_changes WHERE step_id IS NULL"))
    return std::nullopt;
  db.run("INSERT INTO label_steps (origin, source) VALUES (?, ?)",
         choice_name(label_origins, origin), source);
  const std::int64_t step = db.getLastInsertRowid();
  db.run("UPDATE label_changes SET step_id = ? WHERE step_id IS NULL", step);
  return step;
}

std::string source_of(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const std::string& path : paths)
    names.push_back(path == "-" ? "standard input" : reading::utf8_name(path));
  return some_of(names);
}

std::optional<LabelStep> last_label_step(Connection& db) {
  Statement row = db.query(
      "SELECT id, origin, source FROM label_steps WHERE origin <> 'undo' AND NOT undone "
      "ORDER BY id DESC LIMIT 1");
  if (!row.next()) return std::nullopt;
  LabelStep step{row.integer(0), std::string(row.text(1))};
  if (!row.is_null(2)) step.source = row.text(2);
  return step;
}

std::size_t undo_label_step(Connection& db, const LabelStep& last) {
  std::vector<std::pair<std::int64_t, Labelling>> earlier;
  for (Statement row =
           db.query("SELECT document_id, old_labels FROM label_changes WHERE step_id = ?", last.id);
       row.next();)
    earlier.emplace_back(row.integer(0), unpacked_labels(row, 1));
  LabelEditor editor(db);
  std::vector<std::int64_t> unlabelled;
  for (const auto& [id, labelling] : earlier) {
    editor.replace(id, labelling);
    if (!labelling.is_labelled()) unlabelled.push_back(id);
  }
  await_labels(db, unlabelled);
  db.run("UPDATE label_steps SET undone = 1 WHERE id = ?", last.id);
  close_label_step(db, LabelOrigin::undo, fmt::format("step {}", last.id));
  return earlier.size();
}

std::optional<Labelling> labels_before_correction(Connection& db, std::int64_t id) {
  std::optional<Labelling> before;
  for (Statement newest_first = db.query(
           "SELECT origin, old_labels FROM label_changes CROSS JOIN label_steps ON id = step_id "
           "WHERE document_id = ? AND NOT undone AND origin NOT IN ('undo', 'rename') "
           "ORDER BY step_id DESC",
           id);
       newest_first.next() && newest_first.text(0) != "ingest";)
    before = unpacked_labels(newest_first, 1);
  return before;
}

void forget_first_labels(Connection& db, std::int64_t first_id) {
  db.run("DELETE FROM label_changes WHERE document_id >= ?", first_id);
}

void forget_history_of_deleted_documents(Connection& db) {
  db.run(
      "DELETE FROM label_changes WHERE document_id IN (SELECT document_id FROM edits) "
      "AND document_id NOT IN (SELECT id FROM documents)");
  if (db.getChanges() == 0) return;
  db.run(
      "DELETE FROM label_steps WHERE origin <> 'rename' "
      "AND NOT EXISTS (SELECT 1 FROM label_changes WHERE step_id = id)");
}

}  // namespace fstore
