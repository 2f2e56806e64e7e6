#pragma once

#include <memory>
#include <string_view>

#include "model/model.h"
#include "store/database.h"

namespace fstore {

/// Stores a model, replacing any of the same name, and returns its id. Without `keep_weights`, only
/// its description is stored, so that its metrics have a row to refer to.
std::int64_t save_model(Database db, std::string_view name, const Model& model, bool keep_weights);

/// Replaces the rows of `model_categories` for the model of that id, as `save_model` does.
void save_categories(Database db, std::int64_t id, const Model& model);

/// A model's categories, even if only its figures were kept.
std::vector<std::string> stored_categories(Database db, std::string_view name);

void save_document_count(Database db, std::int64_t id, std::size_t documents);

/// In a store with just one model, `default` stands for that model. Any other name stays as it is.
std::string model_named(Database db, std::string_view name);

struct StoredModel {
  std::int64_t id;
  std::string name;
};

std::vector<StoredModel> models_with_weights(Database db);

/// A read snapshot and a prepared statement, so that reading a chunk needs no new lock or
/// statement. Hold it only briefly: while it lives, the host cannot close its connection.
struct ChunkReading {
  ChunkReading(Database db, std::string_view schema);

  Query snapshot;
  Query chunks;
};

/// Shares one ChunkReading among all callers, and releases it when the last of them does.
class ChunkSource {
 public:
  explicit ChunkSource(Database db, std::string schema = "main")
      : db_(db), schema_(std::move(schema)) {}

  std::shared_ptr<ChunkReading> reading();

 private:
  Database db_;
  std::string schema_;
  std::weak_ptr<ChunkReading> current_;
};

/// The model reads its chunks lazily through `db`, and verifies each chunk's checksum.
std::shared_ptr<Model> load_model(Database db, std::int64_t id,
                                  std::shared_ptr<ChunkSource> source = nullptr);

/// A model in a store that is attached to the connection under the name `schema`.
class AttachedModel {
 public:
  /// Throws if there is no such model. Holds a read snapshot for the lifetime of this object.
  AttachedModel(Database db, std::string_view schema, std::string_view name);

  /// A cache key that identifies the model, even if another file is attached under the same name.
  const std::string& stamp() const { return stamp_; }

  /// Reads the whole model into memory, so that the result does not depend on the store.
  std::shared_ptr<Model> load() const;

 private:
  Database db_;
  std::string schema_;
  Query row_;
  std::string stamp_;
};

}  // namespace fstore
