#include "store/embeddings.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/hash.h"
#include "base/strings.h"
#include "store/format.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

static_assert(std::endian::native == std::endian::little, "vectors are stored little-endian");

constexpr std::string_view checked_vectors = R"(
    SELECT v.vector, v.checksum, d.text_hash, e.hash, v.document_id
    FROM document_vectors AS v
    CROSS JOIN documents AS d ON d.id = v.document_id
    CROSS JOIN encoders AS e ON e.id = v.encoder_id)";

std::int64_t checksum(std::string_view vector, std::uint64_t text_hash,
                      std::uint64_t encoder_hash) {
  return hash_bytes(vector, mix(text_hash) ^ encoder_hash);
}

/// Takes a row of `checked_vectors`.
bool is_whole(const Query& row) {
  return row.integer(1) == checksum(row.text(0), row.integer(2), row.integer(3));
}

/// Collects vectors in any order. The first one sets their length.
class VectorTable {
 public:
  explicit VectorTable(std::span<const std::int64_t> ids) : ids_(ids), present_(ids.size()) {}

  /// Ignores a document that is not wanted. SQLite does not align a blob, so this takes bytes.
  void put(std::int64_t id, std::string_view bytes) {
    const std::size_t row = std::ranges::lower_bound(ids_, id) - ids_.begin();
    if (row == ids_.size() || ids_[row] != id) return;
    if (present_[row]) fail("document {} has two vectors", id);
    if (vectors_.rows() == 0) {
      if (bytes.size() > sizeof(float) * most_dimensions)
        fail("document {} has a vector of over {} numbers", id, most_dimensions);
      vectors_ = {ids_.size(), bytes.size() / sizeof(float)};
    }
    if (bytes.empty() || bytes.size() != vectors_[row].size_bytes()) {
      fail("expected vectors of one length, as float32 numbers, but document {} has {} bytes", id,
           bytes.size());
    }
    std::memcpy(vectors_[row].data(), bytes.data(), bytes.size());
    present_[row] = true;
  }

  std::vector<std::int64_t> missing() const {
    std::vector<std::int64_t> ids;
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      if (!present_[row]) ids.push_back(ids_[row]);
    }
    return ids;
  }

  Grid<float> take() { return std::move(vectors_); }

 private:
  std::span<const std::int64_t> ids_;
  std::vector<bool> present_;
  Grid<float> vectors_;
};

std::string_view bytes_of(std::span<const float> vector) {
  return {reinterpret_cast<const char*>(vector.data()), vector.size_bytes()};
}

/// The vectors of a user's view are blobs, or JSON arrays of numbers.
Grid<float> vectors_of_view(Database db, const std::string& view,
                            std::span<const std::int64_t> ids) {
  VectorTable table(ids);
  try {
    Query rows = db.query(fmt::format("SELECT v.document_id, v.vector, typeof(v.vector) = 'blob' "
                                      "FROM {} AS v WHERE v.document_id BETWEEN ? AND ? "
                                      "AND v.vector NOT NULL",
                                      quote_name(view)),
                          ids.front(), ids.back());
    Query elements =
        db.query("SELECT iif(type IN ('real', 'integer'), atom, 1e999) FROM json_each(?)");
    while (rows.next()) {
      const bool is_blob = rows.integer(2) != 0;
      std::vector<float> numbers;
      if (!is_blob) {
        for (elements.with(rows.text(1)); elements.next();) numbers.push_back(elements.real(0));
      }
      table.put(rows.integer(0), is_blob ? rows.text(1) : bytes_of(numbers));
    }
  } catch (const SqlError& error) {
    if (!error.is_of_statement()) throw;
    fail("expected '{}' to be a view of (document_id, vector): {}", view, error.what());
  }
  if (const std::vector<std::int64_t> missing = table.missing(); !missing.empty())
    fail("'{}' lacks the vectors of {}, such as id {}", view, counted(missing.size(), "document"),
         missing[0]);
  return table.take();
}

}  // namespace

std::vector<StoredEncoder> stored_encoders(Database db) {
  std::vector<StoredEncoder> all;
  if (format_of(db) != format_version) return all;
  for (Query rows = db.query("SELECT name, hash, prompt FROM encoders ORDER BY id"); rows.next();) {
    all.push_back({std::string(rows.text(0)), static_cast<std::uint64_t>(rows.integer(1)),
                   std::string(rows.text(2))});
  }
  return all;
}

void require_same_files(Database db, const Encoder& encoder) {
  for (const StoredEncoder& stored : stored_encoders(db)) {
    if (stored.name != encoder.name() || stored.hash == encoder.hash()) continue;
    fail(
        "the files of the encoder {} have changed since the store's vectors were made; to compute "
        "those again, run fstore embed with --encoder and --replace",
        stored.name);
  }
}

void record_encoder(Database db, const Encoder& encoder) {
  require_same_files(db, encoder);
  db.run(
      "UPDATE encoders SET name = ?1, old_names = json_insert(old_names, '$[#]', name) "
      "WHERE hash = ?2 AND name <> ?1",
      encoder.name(), encoder.hash());
  if (db.integer("SELECT 1 FROM encoders WHERE hash = ?", encoder.hash())) return;
  db.run("INSERT INTO encoders (name, prompt, hash, dimensions) VALUES (?, ?, ?, ?)",
         encoder.name(), encoder.prompt(), encoder.hash(), encoder.dimensions());
}

std::string present_name_of_encoder(Database db, const std::string& name) {
  return db
      .text(
          "SELECT name FROM encoders WHERE name = ?1 OR ?1 IN "
          "(SELECT value FROM json_each(old_names)) ORDER BY name <> ?1",
          name)
      .value_or(name);
}

void delete_other_encoders(Database db, const Encoder& kept) {
  db.run("DELETE FROM encoders WHERE hash <> ?", kept.hash());
}

std::size_t count_vectors(Database db, std::uint64_t encoder_hash) {
  return db
      .integer(
          "SELECT count(*) FROM document_vectors JOIN encoders ON id = encoder_id "
          "WHERE hash = ?",
          encoder_hash)
      .value_or(0);
}

std::vector<std::int64_t> without_vector(Database db, std::uint64_t encoder_hash,
                                         std::span<const std::int64_t> ids) {
  Query find = db.query(
      "SELECT 1 FROM document_vectors CROSS JOIN encoders ON id = encoder_id "
      "WHERE document_id = ? AND hash = ?");
  std::vector<std::int64_t> missing;
  for (const std::int64_t id : ids) {
    if (!find.with(id, encoder_hash).next()) missing.push_back(id);
  }
  return missing;
}

void save_vectors(Database db, const Encoder& encoder, std::span<const std::int64_t> ids,
                  std::span<const std::int64_t> text_hashes, const Grid<float>& vectors) {
  // Another process may have embedded the same document meanwhile.
  Query insert = db.query(R"(
      INSERT OR IGNORE INTO document_vectors (document_id, encoder_id, checksum, vector)
      SELECT d.id, e.id, ?, ? FROM documents AS d, encoders AS e
      WHERE d.id = ? AND d.text_hash = ? AND e.hash = ?)");
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::string_view bytes = bytes_of(vectors[i]);
    insert
        .with(checksum(bytes, text_hashes[i], encoder.hash()), Blob{bytes}, ids[i], text_hashes[i],
              encoder.hash())
        .run();
  }
}

Grid<float> load_vectors(Database db, const VectorSource& source,
                         std::span<const std::int64_t> ids) {
  if (ids.empty()) return {};
  if (!source.view.empty()) return vectors_of_view(db, source.view, ids);
  VectorTable table(ids);
  if (format_of(db) == format_version) {
    Query row = db.query(fmt::format("{} WHERE v.document_id = ? AND e.hash = ?", checked_vectors));
    for (const std::int64_t id : ids) {
      if (!row.with(id, source.hash).next()) continue;
      if (!is_whole(row)) damaged_document(id);
      table.put(id, row.text(0));
    }
  }
  const std::vector<std::int64_t> missing = table.missing();
  BatchReader reader(db, missing);
  for (TextBatch batch; reader.fill(batch); batch = {}) {
    const Grid<float> vectors = source.embed(batch.texts());
    for (std::size_t i = 0; i < batch.ids.size(); ++i)
      table.put(batch.ids[i], bytes_of(vectors[i]));
  }
  return table.take();
}

std::vector<std::int64_t> with_damaged_vector(Database db) {
  std::vector<std::int64_t> ids;
  for (Query rows = db.query(fmt::format("{} ORDER BY v.document_id", checked_vectors));
       rows.next();) {
    if (!is_whole(rows) && (ids.empty() || ids.back() != rows.integer(4)))
      ids.push_back(rows.integer(4));
  }
  return ids;
}

void delete_damaged_vectors(Database db) {
  Query erase = db.query("DELETE FROM document_vectors WHERE document_id = ?");
  for (const std::int64_t id : with_damaged_vector(db)) erase.with(id).run();
}

}  // namespace fstore
