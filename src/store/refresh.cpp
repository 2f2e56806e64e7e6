#include "store/refresh.h"

#include "base/embedded.h"
#include "base/strings.h"
#include "store/documents.h"
#include "store/indexing.h"
#include "store/label_history.h"
#include "store/labels.h"
#include "store/meta.h"
#include "store/picks.h"
#include "store/predictions.h"
#include "store/runs.h"
#include "store/slice_evaluations.h"
#include "store/slices.h"
#include "store/splits.h"
#include "store/stem_table.h"
#include "store/unlabelled_inputs.h"

namespace fstore {

namespace {

/// OR REPLACE deletes a document that conflicts on a user's unique index without firing a trigger.
/// Its leftover packed rows reveal this. Its split is unknown, so every split counts as changed.
void log_displaced_documents(Connection& db) {
  if (!db.integer("SELECT 1 FROM edits WHERE changed IN ('text', 'meta')")) return;
  db.run(R"(
      INSERT INTO edits (document_id, changed, old_split)
      SELECT document_id, 'text', split FROM packed_occurrences AS p CROSS JOIN (
        SELECT split FROM documents UNION SELECT split FROM evaluations UNION SELECT 'train')
      WHERE analysis_id = (SELECT min(id) FROM analyses)
        AND document_id NOT IN (SELECT id FROM documents)
        AND NOT EXISTS (SELECT 1 FROM edits WHERE document_id = p.document_id AND changed = 'text'))");
}

void redo_occurrences(Connection& db, std::span<const std::int64_t> ids) {
  delete_outdated_predictions(db);
  for (const StoredAnalysis& analysis : all_analyses(db)) {
    db.run(
        "DELETE FROM packed_occurrences WHERE analysis_id = ? "
        "AND document_id IN (SELECT document_id FROM edits WHERE changed = 'text')",
        analysis.id);
    const bool lost_texts = db.getChanges() != 0;
    index_documents(db, analysis, ids);
    if (lost_texts) sweep_stems(db, analysis.id);
  }
}

}  // namespace

void require_triggers(Connection& db) {
  const auto pieces = split(embedded("schema/triggers.sql"), "CREATE TRIGGER ");
  Statement find = db.query("SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND name = ?");
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const std::string_view name = piece.substr(0, piece.find(' '));
    if (find.with(name).next()) continue;
    fail("the trigger {} is gone, so edits may have been missed; run fstore check --rebuild", name);
  }
}

bool has_edits(Connection& db) { return db.integer("SELECT 1 FROM edits").has_value(); }

void log_edits(Connection& db, std::span<const std::int64_t> ids, std::string_view changed) {
  Statement insert = db.query("INSERT INTO edits (document_id, changed) VALUES (?, ?)");
  for (const std::int64_t id : ids) insert.with(id, changed).run();
}

void raise_revision(Connection& db) {
  db.run("UPDATE revision SET number = number + 1 + (random() & 0x7FFFFFFF)");
}

void restore_revision(Connection& db) {
  const std::int64_t revision = db.integer("SELECT max(number) FROM revision").value_or(0);
  db.run("DELETE FROM revision");
  db.run("INSERT INTO revision VALUES (?)", revision);
  raise_revision(db);
}

void refresh(Connection& db) {
  if (!has_edits(db)) return;
  log_displaced_documents(db);
  tidy_labels(db);
  forget_picks_of_moved_documents(db);
  decode_binary_meta(db, "id IN (SELECT document_id FROM edits WHERE changed IN ('text', 'meta'))");
  if (db.integer("SELECT 1 FROM edits WHERE changed = 'text'")) {
    const std::vector<std::int64_t> rewritten =
        ids_from(db.query("SELECT id FROM documents WHERE id IN "
                          "(SELECT document_id FROM edits WHERE changed = 'text') ORDER BY id"));
    forget_history_of_deleted_documents(db);
    hash_texts(db, rewritten);
    record_texts_digest(db, texts_digest(db));
    redo_occurrences(db, rewritten);
  }
  assign_splits(db);
  close_label_step(db, LabelOrigin::sql);  // after the splits, whose rules may set no_category

  std::set<std::string, std::less<>> splits;
  for (Statement edited = db.query("SELECT split FROM edited_splits"); edited.next();)
    splits.emplace(edited.text(0));
  splits_changed(db, splits);
  mark_users_of_views_stale(db);
  mark_users_of_unlabelled_stale(db);
  delete_groups_of_deleted_documents(db);
  const std::optional<ChangedDocuments> changed = edited_documents(db);
  db.run("DELETE FROM edits");
  refresh_slices(db, changed);
}

}  // namespace fstore
