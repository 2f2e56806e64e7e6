#include "store/categories.h"

#include "store/names.h"

namespace fstore {

Casing label_casing(Database db) {
  if (!find_id(db, analysis_kind, "default")) return Casing::standard;
  return load_analysis(db, "default").analysis.casing;
}

CategoryNames::CategoryNames(Connection& db, bool with_edited)
    : CategorySpellings(label_casing(db)) {
  // One seek per category, however many labels there are.
  Statement next = db.query(
      "SELECT category FROM labels AS l WHERE category > ? AND (? OR NOT EXISTS ("
      "SELECT 1 FROM edits AS e WHERE e.document_id = l.document_id AND changed = 'labels')) "
      "AND typeof(category) = 'text' ORDER BY category LIMIT 1");
  for (std::string last; next.with(last, with_edited).next();) spelling(last = next.text(0));
}

}  // namespace fstore
