#include "store/picks.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "store/documents.h"
#include "store/labels.h"
#include "store/splits.h"

namespace fstore {

std::vector<UnlabelledDocument> labelling_pool(Connection& db) {
  std::vector<UnlabelledDocument> unlabelled;
  boost::unordered_flat_set<std::uint64_t> taken;
  for (Statement row = db.query(
           fmt::format("SELECT id, text_hash, copy_hash, ifnull(awaited_split, ''), "
                       "{} OR (ifnull(awaited_split, split) = 'test' AND NOT automatic_split) "
                       "FROM documents ORDER BY id",
                       is_labelled_sql));
       row.next();) {
    const TextHashes hashes{static_cast<std::uint64_t>(row.integer(1)),
                            static_cast<std::uint64_t>(row.integer(2))};
    const std::string_view split = row.text(3).empty() ? split_by_hash(hashes) : row.text(3);
    if (row.integer(4) != 0) {
      taken.insert(hashes.normalised);
    } else {
      unlabelled.push_back({row.integer(0), hashes, split == "test"});
    }
  }
  std::vector<UnlabelledDocument> pool;
  for (const UnlabelledDocument& document : unlabelled) {
    if (taken.insert(document.hashes.normalised).second) pool.push_back(document);
  }
  return pool;
}

std::vector<std::int64_t> documents_for_test(Connection& db) {
  return ids_from(
      db.query("SELECT id FROM documents WHERE ifnull(awaited_split, split) = 'test' ORDER BY id"));
}

std::size_t count_labelled(Connection& db) {
  return db.integer(fmt::format("SELECT count(*) FROM documents WHERE {}", is_labelled_sql))
      .value_or(0);
}

void record_pick(Connection& db, std::int64_t id, bool at_random) {
  db.run("INSERT OR REPLACE INTO label_picks VALUES (?, ?)", id, at_random);
}

bool was_picked(Connection& db, std::int64_t id) {
  return db.integer("SELECT 1 FROM label_picks WHERE document_id = ?", id).has_value();
}

std::vector<std::int64_t> picks_for_doubt(Connection& db) {
  return ids_from(db.query("SELECT document_id FROM label_picks WHERE NOT at_random ORDER BY 1"));
}

void forget_picks_of_moved_documents(Connection& db) {
  db.run(
      "DELETE FROM label_picks WHERE document_id IN (SELECT document_id FROM edits "
      "WHERE changed = 'split' OR document_id NOT IN (SELECT id FROM documents))");
}

}  // namespace fstore
