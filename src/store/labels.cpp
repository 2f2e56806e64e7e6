#include "store/labels.h"

#include "store/categories.h"

namespace fstore {

Labelling stored_labelling(Connection& db, std::int64_t id) {
  const auto categories = db.texts("SELECT category FROM labels WHERE document_id = ?", id);
  return {{categories.begin(), categories.end()},
          db.integer("SELECT 1 FROM documents WHERE id = ? AND no_category", id).has_value()};
}

std::size_t relabel(Connection& db, std::int64_t id, const Labelling& wanted) {
  const Labelling stored = stored_labelling(db, id);
  std::size_t dropped = 0;
  for (const std::string& label : stored.categories) {
    if (wanted.categories.contains(label)) continue;
    db.run("DELETE FROM labels WHERE document_id = ? AND category = ?", id, label);
    ++dropped;
  }
  for (const std::string& label : wanted.categories) {
    if (!stored.categories.contains(label))
      db.run("INSERT INTO labels (document_id, category) VALUES (?, ?)", id, label);
  }
  if (stored.no_category != wanted.no_category)
    db.run("UPDATE documents SET no_category = ? WHERE id = ?", wanted.no_category, id);
  return dropped;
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
  db.run(
      "UPDATE documents SET no_category = 0 WHERE id IN (SELECT document_id FROM edits) "
      "AND no_category AND EXISTS (SELECT 1 FROM labels WHERE document_id = id)");
}

}  // namespace fstore
