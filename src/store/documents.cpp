#include "store/documents.h"

#include "read/names.h"
#include "store/splits.h"
#include "store/text_batch.h"

namespace fstore {

OptionList DocumentChoice::options() {
  return {text_option("split", "NAME", "The documents of this split", split),
          text_option("where", "SQL", "The documents that meet this condition", where)};
}

std::string DocumentChoice::condition() const {
  return fmt::format("(\n{}\n){}", where.value_or("1"),
                     split ? " AND split = " + quote_text(reading::normal_split(*split)) : "");
}

void require_split(Connection& db, const std::string& name) {
  const std::string split = reading::normal_split(name);
  if (split != unlabelled_split && !db.integer("SELECT 1 FROM documents WHERE split = ?", split))
    fail("no stored document is in the split '{}'; fstore info lists the splits", split);
}

DocumentReader::DocumentReader(Connection& db)
    : row_(db.query("SELECT ifnull(key, id), split, title, text, meta, no_category FROM documents "
                    "WHERE id = ?")) {}

StoredDocument DocumentReader::operator[](std::int64_t id) {
  row_.with(id).next();
  const auto meta = row_.is_null(4) ? std::nullopt : std::optional(row_.text(4));
  return {id, row_.text(0), row_.text(1), row_.text(2), row_.text(3), meta, row_.integer(5) != 0};
}

std::vector<std::int64_t> ids_from(Statement rows) {
  std::vector<std::int64_t> ids;
  while (rows.next()) ids.push_back(rows.integer(0));
  return ids;
}

std::vector<std::int64_t> all_document_ids(Connection& db) {
  return ids_from(db.query("SELECT id FROM documents ORDER BY id"));
}

std::optional<std::int64_t> id_of_key(Connection& db, std::string_view key) {
  return db.integer("SELECT id FROM documents WHERE key = ?", key);
}

std::vector<std::string> all_categories(Connection& db) {
  return db.texts("SELECT DISTINCT category FROM labels ORDER BY 1");
}

std::uint64_t texts_digest(Connection& db) {
  std::uint64_t digest = 0;
  for (Statement hashes = db.query("SELECT text_hash FROM documents"); hashes.next();)
    digest += hashes.integer(0);
  return digest;
}

void hash_texts(Connection& db, std::span<const std::int64_t> ids) {
  Statement update = db.query(
      "UPDATE documents SET text_hash = ?1, copy_hash = ?2 "
      "WHERE id = ?3 AND (text_hash, copy_hash) IS NOT (?1, ?2)");
  BatchReader reader(db, ids);
  for (TextBatch batch; reader.fill(batch); batch = {}) {
    const std::vector<Text> texts = batch.texts();
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const TextHashes hashes = TextHashes::of(texts[i]);
      update.with(hashes.exact, hashes.normalised, batch.ids[i]).run();
    }
  }
}

void hash_copies(Connection& db) {
  Statement update = db.query("UPDATE documents SET copy_hash = ? WHERE id = ?");
  const std::vector<std::int64_t> ids = all_document_ids(db);
  BatchReader reader(db, ids);
  for (TextBatch batch; reader.fill(batch); batch = {}) {
    const std::vector<Text> texts = batch.texts();
    for (std::size_t i = 0; i < texts.size(); ++i)
      update.with(hash_normalised(texts[i]), batch.ids[i]).run();
  }
}

std::size_t count_known_texts(Connection& db, std::span<const std::int64_t> added) {
  if (!db.integer("SELECT 1 FROM documents WHERE id < ?", added[0])) return 0;
  return db
      .integer(
          "SELECT count(*) FROM documents AS d WHERE id >= ?1 AND EXISTS "
          "(SELECT 1 FROM documents WHERE copy_hash = d.copy_hash AND id < ?1)",
          added[0])
      .value_or(0);
}

}  // namespace fstore
