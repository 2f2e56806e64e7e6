#include "store/embeddings.h"

#include <bit>
#include <cstring>

#include "base/hash.h"

namespace fstore {

namespace {

static_assert(std::endian::native == std::endian::little, "vectors are stored little-endian");

constexpr std::string_view lacks_vector =
    "NOT EXISTS (SELECT 1 FROM embeddings WHERE document_id = documents.id)";

std::int64_t checksum(std::string_view vector, std::uint64_t text_hash,
                      std::uint64_t encoder_hash) {
  return hash_bytes(vector, mix(text_hash) ^ encoder_hash);
}

}  // namespace

std::optional<StoredEncoder> stored_encoder(Database db) {
  Query row = db.query("SELECT name, hash FROM encoders");
  if (!row.next()) return std::nullopt;
  return StoredEncoder{std::string(row.text(0)), static_cast<std::uint64_t>(row.integer(1))};
}

void require_same_encoder(Database db, const Encoder& encoder) {
  const std::optional<StoredEncoder> stored = stored_encoder(db);
  if (!stored || stored->hash == encoder.hash()) return;
  fail("the store's vectors are from {}; to compute them all again, run fstore embed --replace",
       stored->name == encoder.name()
           ? fmt::format("other files than the encoder {} has now", stored->name)
           : fmt::format("the encoder {}, not {}", stored->name, encoder.name()));
}

void record_encoder(Database db, const Encoder& encoder) {
  db.run("DELETE FROM encoders WHERE hash <> ?", encoder.hash());
  db.run("UPDATE encoders SET name = ?1 WHERE name <> ?1", encoder.name());
  if (stored_encoder(db)) return;
  db.run("INSERT INTO encoders (name, prompt, hash, dimensions) VALUES (?, ?, ?, ?)",
         encoder.name(), encoder.prompt(), encoder.hash(), encoder.dimensions());
}

std::size_t count_vectors(Database db) {
  return db.integer("SELECT count(*) FROM embeddings").value_or(0);
}

std::size_t count_without_vector(Database db) {
  return db.integer(fmt::format("SELECT count(*) FROM documents WHERE {}", lacks_vector))
      .value_or(0);
}

std::vector<std::int64_t> ids_without_vector(Database db, std::int64_t first, std::size_t limit) {
  std::vector<std::int64_t> ids;
  Query rows =
      db.query(fmt::format("SELECT id FROM documents WHERE id >= ? AND {} ORDER BY id LIMIT ?",
                           lacks_vector),
               first, limit);
  while (rows.next()) ids.push_back(rows.integer(0));
  return ids;
}

void save_vectors(Database db, const Encoder& encoder, std::span<const std::int64_t> ids,
                  std::span<const std::int64_t> text_hashes, const Grid<float>& vectors) {
  // Another process may have embedded the same document meanwhile.
  Query insert = db.query(R"(
      INSERT OR IGNORE INTO document_vectors (document_id, encoder_id, checksum, vector)
      SELECT d.id, e.id, ?, ? FROM documents AS d, encoders AS e
      WHERE d.id = ? AND d.text_hash = ? AND e.hash = ?)");
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::string_view bytes(reinterpret_cast<const char*>(vectors[i].data()),
                                 vectors[i].size_bytes());
    insert
        .with(checksum(bytes, text_hashes[i], encoder.hash()), Blob{bytes}, ids[i], text_hashes[i],
              encoder.hash())
        .run();
  }
}

void read_vectors(
    Database db, const std::function<void(std::int64_t id, std::span<const float> vector)>& visit) {
  Query rows = db.query(R"(
      SELECT v.document_id, v.vector, v.checksum, d.text_hash, e.hash
      FROM document_vectors AS v
      CROSS JOIN documents AS d ON d.id = v.document_id
      CROSS JOIN encoders AS e ON e.id = v.encoder_id
      ORDER BY v.document_id)");
  std::vector<float> vector;  // SQLite does not align a blob
  while (rows.next()) {
    const std::string_view bytes = rows.text(1);
    const bool is_whole = rows.integer(2) == checksum(bytes, rows.integer(3), rows.integer(4));
    vector.resize(is_whole ? bytes.size() / sizeof(float) : 0);
    if (!vector.empty()) std::memcpy(vector.data(), bytes.data(), vector.size() * sizeof(float));
    visit(rows.integer(0), vector);
  }
}

std::vector<std::int64_t> with_damaged_vector(Database db) {
  std::vector<std::int64_t> ids;
  read_vectors(db, [&](std::int64_t id, std::span<const float> vector) {
    if (vector.empty()) ids.push_back(id);
  });
  return ids;
}

void delete_damaged_vectors(Database db) {
  Query erase = db.query("DELETE FROM document_vectors WHERE document_id = ?");
  for (const std::int64_t id : with_damaged_vector(db)) erase.with(id).run();
}

}  // namespace fstore
