#include "store/splits.h"

#include <map>

#include "base/hash.h"
#include "store/evaluations.h"
#include "store/refresh.h"
#include "store/runs.h"

namespace fstore {

namespace {

bool has_several_labels(Connection& db, std::string_view split) {
  return db
      .integer(
          "SELECT 1 FROM (SELECT document_id FROM labels GROUP BY document_id HAVING count(*) > 1) "
          "CROSS JOIN documents ON id = document_id WHERE split IN ('train', ?)",
          split)
      .has_value();
}

}  // namespace

std::string_view automatic_split(std::uint64_t text_hash) {
  return mix(text_hash) % 5 == 0 ? "test" : "train";
}

std::vector<std::string> settle_blank_labels(Connection& db, std::span<const std::int64_t> ids) {
  Statement blank = db.query(
      "SELECT split, automatic_split FROM documents WHERE id = ? AND split IN ('train', 'test') "
      "AND NOT EXISTS (SELECT 1 FROM labels WHERE document_id = id)");
  Statement move = db.query("UPDATE documents SET awaited_split = split, split = ? WHERE id = ?");
  // The test split's labels have no say over training documents.
  std::map<std::string, bool> multi_label;
  std::vector<std::string> left;
  for (const std::int64_t id : ids) {
    if (!blank.with(id).next()) continue;
    const std::string split(blank.text(0));
    const bool automatic = blank.integer(1) != 0;
    blank.reset();
    if (!automatic && !multi_label.contains(split))
      multi_label[split] = has_several_labels(db, split);
    if (!automatic && multi_label[split]) continue;
    move.with(unlabelled_split, id).run();
    left.push_back(split);
  }
  return left;
}

void splits_changed(Connection& db, const std::set<std::string, std::less<>>& splits) {
  for (const std::string& split : splits) {
    if (split != unlabelled_split) mark_stale(db, "split", split);
    mark_evaluations_of_split_stale(db, split);
  }
  raise_revision(db);
}

}  // namespace fstore
