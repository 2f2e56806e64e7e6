#include "store/models.h"

#include <algorithm>

#include "base/hash.h"
#include "model/bytes.h"
#include "store/embeddings.h"
#include "store/format.h"
#include "store/names.h"

namespace fstore {

namespace {

/// `part_seed` is the hash of the layout and the part's name.
std::int64_t checksum(std::uint64_t part_seed, std::size_t chunk, std::string_view bytes) {
  return hash_bytes(bytes, part_seed + chunk);
}

void save_chunks(Database db, std::int64_t id, const Parts& parts, std::uint64_t layout_hash) {
  Query insert = db.query("INSERT INTO model_chunks VALUES (?, ?, ?, ?, ?)");
  std::int64_t token = 0;
  for (const auto& [name, part] : parts.all()) {
    const std::string_view all = part->read_all();
    const std::uint64_t seed = hash_bytes(name, layout_hash);
    for (std::size_t chunk = 0; chunk * Part::chunk_size < all.size(); ++chunk) {
      const std::string_view bytes = all.substr(chunk * Part::chunk_size, Part::chunk_size);
      const std::int64_t sum = checksum(seed, chunk, bytes);
      insert.with(id, name, chunk, sum, Blob{bytes}).run();
      token ^= sum;
    }
  }
  db.run("UPDATE models SET token = ? WHERE id = ?", token, id);
}

struct ChunkFetcher {
  Database db;
  std::shared_ptr<ChunkSource> source;
  std::int64_t model_id;
  std::string part;
  std::uint64_t seed;

  void operator()(std::size_t first, std::span<char> into) const {
    const std::shared_ptr<ChunkReading> reading = source->reading();
    Query& rows = reading->chunks.with(model_id, part, first);
    for (std::size_t chunk = first; !into.empty(); ++chunk) {
      const std::string_view bytes = rows.next() ? rows.text(1) : "";
      if (bytes.size() != std::min(into.size(), Part::chunk_size) ||
          rows.integer(0) != checksum(seed, chunk, bytes)) {
        if (!db.integer("SELECT 1 FROM models WHERE id = ?", model_id))
          fail("the model has just been replaced or removed; try again");
        fail(
            "the model is damaged: chunk {} of its part '{}' is missing or altered; train it again",
            chunk, part);
      }
      std::ranges::copy(bytes, into.begin());
      into = into.subspan(bytes.size());
    }
    rows.reset();
  }
};

}  // namespace

void save_categories(Database db, std::int64_t id, const Model& model) {
  db.run("DELETE FROM model_categories WHERE model_id = ?", id);
  Query insert = db.query("INSERT INTO model_categories VALUES (?, ?, ?)");
  for (std::size_t i = 0; i < model.categories().size(); ++i) {
    insert.with(id, i, model.categories()[i]).run();
  }
}

std::vector<std::string> stored_categories(Database db, std::string_view name) {
  return db.texts(
      "SELECT category FROM models JOIN model_categories ON model_id = id "
      "WHERE name = ? ORDER BY position",
      model_named(db, name));
}

void save_document_count(Database db, std::int64_t id, std::size_t documents) {
  db.run("UPDATE models SET documents = ? WHERE id = ?", documents, id);
}

std::int64_t save_model(Database db, std::string_view name, const Model& model, bool keep_weights) {
  const std::string layout = model.parts().layout();
  db.run("DELETE FROM models WHERE name = ?", name);
  const auto inserted = db.integer(
      "INSERT INTO models (name, learner, single_label, categories, features, documents, layout) "
      "VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
      name, traits_of(model.learner()).name, model.decision().single_label(),
      model.categories().size(), model.vocabulary().size(), model.training_ids().size(),
      keep_weights ? std::optional(layout) : std::nullopt);
  const std::int64_t id = inserted.value_or(0);
  save_categories(db, id, model);
  if (keep_weights) save_chunks(db, id, model.parts(), hash_bytes(layout));
  return id;
}

std::vector<StoredModel> models_with_weights(Database db) {
  std::vector<StoredModel> models;
  for (Query all = db.query("SELECT id, name FROM models WHERE layout NOT NULL ORDER BY id");
       all.next();)
    models.push_back({all.integer(0), std::string(all.text(1))});
  return models;
}

std::string model_named(Database db, std::string_view name) {
  if (name != "default") return std::string(name);
  return db.text("SELECT name FROM models WHERE (SELECT count(*) FROM models) = 1")
      .value_or("default");
}

ChunkReading::ChunkReading(Database db, std::string_view schema)
    : snapshot(db.snapshot()),
      chunks(db.query(fmt::format("SELECT checksum, bytes FROM {}.model_chunks WHERE model_id = ? "
                                  "AND part = ? AND chunk >= ? ORDER BY chunk",
                                  schema))) {}

std::shared_ptr<ChunkReading> ChunkSource::reading() {
  std::shared_ptr<ChunkReading> reading = current_.lock();
  if (!reading) current_ = reading = std::make_shared<ChunkReading>(db_, schema_);
  return reading;
}

namespace {

Parts stored_parts(Database db, std::string_view schema, std::int64_t id,
                   const std::shared_ptr<ChunkSource>& source) {
  const auto layout = db.text(fmt::format("SELECT layout FROM {}.models WHERE id = ?", schema), id);
  if (!layout)
    fail("only this model's figures were kept; train it without --figures-only to use it");
  const auto pragma = [&](std::string_view name) {
    return db.integer(fmt::format("PRAGMA {}.{}", schema, name)).value_or(0);
  };
  const std::uint64_t layout_hash = hash_bytes(*layout);
  return Parts::from_layout(
      *layout, pragma("page_count") * pragma("page_size"),
      [&](const std::string& name, std::size_t /*size*/) {
        return ChunkFetcher{db, source, id, name, hash_bytes(name, layout_hash)};
      });
}

Query find_attached(Database db, const std::string& schema, std::string_view name) {
  if (db.integer(fmt::format("PRAGMA {}.application_id", schema)) != application_id)
    fail("the database attached as {} is not an fstore store", schema);
  if (db.integer(fmt::format("PRAGMA {}.user_version", schema)) > format_version)
    fail("the store attached as {} has a newer format; use a newer fstore", schema);
  // A few parts identify a model: checksums cover the layout, and calibration depends on scores.
  Query row =
      db.query(fmt::format("SELECT id, (SELECT group_concat(checksum) FROM {0}.model_chunks WHERE "
                           "model_id = id AND part IN ('categories', 'options', "
                           "'decision/calibration', 'classifier/biases', 'shares', "
                           "'meaning/output')) "
                           "FROM {0}.models WHERE name = ?1 OR ?1 = 'default' AND (SELECT count(*) "
                           "FROM {0}.models) = 1",
                           schema),
               name);
  if (row.next()) return row;
  fail("the store attached as {} has no model named '{}'; it has: {}", schema, name,
       some_of(db.texts(fmt::format("SELECT name FROM {}.models", schema))));
}

}  // namespace

AttachedModel::AttachedModel(Database db, std::string_view schema, std::string_view name)
    : db_(db),
      schema_(quote_name(schema)),
      row_(find_attached(db, schema_, name)),
      stamp_(fmt::format("{} {}", row_.integer(0), row_.text(1))) {}

std::shared_ptr<Model> AttachedModel::load() const {
  return open_whole(
      stored_parts(db_, schema_, row_.integer(0), std::make_shared<ChunkSource>(db_, schema_)));
}

std::shared_ptr<Model> load_model(Database db, std::int64_t id,
                                  std::shared_ptr<ChunkSource> source) {
  if (!source) source = std::make_shared<ChunkSource>(db);
  auto model = std::make_shared<Model>(stored_parts(db, "main", id, source));
  if (model->meaning()) {
    // The store knows where the encoder is now, if its folder has moved.
    const Embedder recorded = model->meaning()->embedder();
    for (const StoredEncoder& stored : stored_encoders(db)) {
      if (stored.hash == recorded.hash() && stored.name != recorded.name())
        model = std::make_shared<Model>(model->parts(), recorded.found_at(stored.name));
    }
  }
  for (const Vocabulary::Source& source : model->vocabulary().sources()) {
    if (with_known_fingerprint(db, model_kind, id, source.analysis).has_local_stemmer()) continue;
    fail(
        "the model was trained with a version of Snowball that gives other stems than the one "
        "here; in the store that has its documents, run fstore check DB --rebuild, then fstore "
        "retrain DB");
  }
  return model;
}

}  // namespace fstore
