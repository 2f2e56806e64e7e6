#include "store/refresh.h"

#include "base/embedded.h"
#include "base/strings.h"
#include "read/names.h"
#include "store/categories.h"
#include "store/documents.h"
#include "store/indexing.h"
#include "store/predictions.h"
#include "store/runs.h"
#include "store/splits.h"
#include "store/stem_table.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

std::vector<std::int64_t> edited_documents(Connection& db, std::string_view changed) {
  return ids_from(
      db.query("SELECT id FROM documents WHERE id IN (SELECT document_id FROM edits WHERE changed "
               "GLOB ?) ORDER BY id",
               changed));
}

/// OR REPLACE deletes a document that is in the way of a user's unique index, and fires no trigger.
/// Its packed rows give it away. Its split is unknown, so every split counts as changed.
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

void tidy_labels(Connection& db) {
  db.run(
      "DELETE FROM labels WHERE document_id IN (SELECT document_id FROM edits) "
      "AND document_id NOT IN (SELECT id FROM documents)");
  CategoryNames names(db);
  Table edited;
  db.query(
        "SELECT document_id, CAST(category AS TEXT), typeof(category) FROM labels "
        "WHERE document_id IN (SELECT document_id FROM edits WHERE changed = 'labels')")
      .send_to(edited);
  Statement erase =
      db.query("DELETE FROM labels WHERE document_id = ?1 AND category IN (?2, CAST(?2 AS BLOB))");
  Statement insert = db.query("INSERT OR IGNORE INTO labels (document_id, category) VALUES (?, ?)");
  for (const Row& row : edited.rows) {
    const auto& label = std::get<std::string>(row[1]);
    const std::string_view spelling = names.spelling(label);
    if (spelling == label && !label.empty() && row[2] == Value("text")) continue;
    erase.with(row[0], label).run();
    if (!spelling.empty()) insert.with(row[0], spelling).run();
  }
}

void hash_texts(Connection& db, std::span<const std::int64_t> ids) {
  Statement update = db.query("UPDATE documents SET text_hash = ? WHERE id = ?");
  BatchReader reader(db, ids);
  for (TextBatch batch; reader.fill(batch); batch = {}) {
    const std::vector<Text> texts = batch.texts();
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::int64_t hash = hash_text(texts[i]);
      if (hash != batch.checksums[i]) update.with(hash, batch.ids[i]).run();
    }
  }
  record_texts_digest(db, texts_digest(db));
}

void tidy_splits(Connection& db) {
  Table edited;
  db.query(
        "SELECT id, CAST(split AS TEXT), typeof(split) FROM documents "
        "WHERE id IN (SELECT document_id FROM edits) AND split NOT IN ('train', 'test')")
      .send_to(edited);
  Statement update = db.query("UPDATE documents SET split = nullif(?, '') WHERE id = ?");
  for (const Row& row : edited.rows) {
    const auto& given = std::get<std::string>(row[1]);
    const std::string normal = reading::normal_split(given);
    if (normal != given || given.empty() || row[2] != Value("text"))
      update.with(normal, row[0]).run();
  }
}

/// A document whose text is edited keeps its split: one that was tested on never joins training.
void assign_splits(Connection& db) {
  db.run(
      "UPDATE documents SET automatic_split = 0 WHERE automatic_split "
      "AND id IN (SELECT document_id FROM edits WHERE changed = 'split')");
  tidy_splits(db);
  db.run(
      "UPDATE documents SET split = awaited_split WHERE id IN (SELECT document_id FROM edits) "
      "AND split = ? AND awaited_split NOT NULL AND id IN (SELECT document_id FROM labels)",
      unlabelled_split);
  db.run(
      "UPDATE documents SET awaited_split = NULL WHERE id IN (SELECT document_id FROM edits) "
      "AND split IS NOT ? AND awaited_split NOT NULL",
      unlabelled_split);
  Table waiting;
  db.query(
        "SELECT id, text_hash, id IN (SELECT document_id FROM labels) FROM documents AS d "
        "WHERE id IN (SELECT document_id FROM edits) AND (split IS NULL OR split = ? AND EXISTS ("
        "  SELECT 1 FROM edits WHERE document_id = d.id AND changed = 'labels')) "
        "AND awaited_split IS NULL",
        unlabelled_split)
      .send_to(waiting);
  Statement update = db.query("UPDATE documents SET split = ?, automatic_split = 1 WHERE id = ?");
  for (const Row& row : waiting.rows) {
    const bool labelled = row[2] == Value(1);
    const auto* hash = std::get_if<std::int64_t>(&row[1]);
    update.with(labelled && hash != nullptr ? automatic_split(*hash) : unlabelled_split, row[0])
        .run();
  }
  settle_blank_labels(db, edited_documents(db, "*"));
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

void raise_revision(Connection& db) {
  db.run("UPDATE revision SET number = number + 1 + (random() & 0x7FFFFFFF)");
}

void refresh(Connection& db) {
  if (!has_edits(db)) return;
  log_displaced_documents(db);
  tidy_labels(db);
  if (db.integer("SELECT 1 FROM edits WHERE changed = 'text'")) {
    const std::vector<std::int64_t> rewritten = edited_documents(db, "text");
    hash_texts(db, rewritten);
    redo_occurrences(db, rewritten);
  }
  assign_splits(db);

  std::set<std::string, std::less<>> splits;
  for (Statement edited = db.query("SELECT split FROM edited_splits"); edited.next();)
    splits.emplace(edited.text(0));
  splits_changed(db, splits);
  mark_users_of_views_stale(db);
  db.run("DELETE FROM edits");
}

}  // namespace fstore
