#include "store/labels.h"

#include "store/documents.h"

namespace fstore {

Labelling labelling_from(const Record& row, const Labelling& stored, CategoryNames& names) {
  Labelling given;
  if (row.by_flags && (row.in_no_category || !row.labels.empty()))
    given.categories = stored.categories;
  for (const std::string& category : row.denied)
    given.categories.erase(std::string(names.spelling(category)));
  for (const std::string& label : row.labels) given.categories.emplace(names.spelling(label));
  given.no_category = row.in_no_category && given.categories.empty();
  return given;
}

LabelEditor::LabelEditor(Connection& db)
    : read_(db.query("SELECT l.category, d.no_category FROM documents AS d "
                     "LEFT JOIN labels AS l ON l.document_id = d.id WHERE d.id = ?")),
      erase_(db.query("DELETE FROM labels WHERE document_id = ? AND category = ?")),
      insert_(db.query("INSERT INTO labels (document_id, category) VALUES (?, ?)")),
      flag_(db.query("UPDATE documents SET no_category = ? WHERE id = ?")) {}

Labelling LabelEditor::stored(std::int64_t id) {
  Labelling found;
  for (read_.with(id); read_.next();) {
    if (!read_.is_null(0)) found.categories.emplace(read_.text(0));
    found.no_category = read_.integer(1) != 0;
  }
  return found;
}

std::size_t LabelEditor::replace(std::int64_t id, const Labelling& wanted) {
  const Labelling before = stored(id);
  std::size_t dropped = 0;
  for (const std::string& label : before.categories) {
    if (wanted.categories.contains(label)) continue;
    erase_.with(id, label).run();
    ++dropped;
  }
  for (const std::string& label : wanted.categories) {
    if (!before.categories.contains(label)) insert_.with(id, label).run();
  }
  if (before.no_category != wanted.no_category) flag_.with(wanted.no_category, id).run();
  return dropped;
}

std::vector<std::int64_t> documents_labelled(Connection& db, std::string_view category) {
  return ids_from(
      db.query("SELECT document_id FROM labels WHERE category = ? ORDER BY 1", category));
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
