#pragma once

#include <memory>
#include <string_view>

#include "model/model.h"
#include "store/database.h"

namespace fstore {

/// Stores a model in place of any of that name, and returns its id. Without `keep_weights`, only
/// its description is kept, for figures to refer to.
std::int64_t save_model(Database db, std::string_view name, const Model& model, bool keep_weights);

/// Fills `model_categories` for the model of that id, as `save_model` does.
void save_categories(Database db, std::int64_t id, const Model& model);

/// In a store with just one model, `default` stands for that model. Any other name stays as it is.
std::string model_named(Database db, std::string_view name);

struct StoredModel {
  std::int64_t id;
  std::string name;
};

std::vector<StoredModel> models_with_weights(Database db);

/// While it lives, the store is read as it was when it began, and reading a chunk costs no lock and
/// no new statement. Keep none for long: it would stop a host closing its connection.
struct ChunkReading {
  ChunkReading(Database db, std::string_view schema);

  Query snapshot;
  Query chunks;
};

/// Hands out one ChunkReading for as long as anyone holds it.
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

/// The model reads its chunks through `db` as it needs them, and checks each.
std::shared_ptr<Model> load_model(Database db, std::int64_t id,
                                  std::shared_ptr<ChunkSource> source = nullptr);

/// A model in a store that is attached to the connection under the name `schema`.
class AttachedModel {
 public:
  /// Throws if there is no such model. While this lives, the store is read as it was.
  AttachedModel(Database db, std::string_view schema, std::string_view name);

  /// Differs for any other model, whichever file is attached.
  const std::string& stamp() const { return stamp_; }

  /// Reads all of it, so that the result needs the store no more.
  std::shared_ptr<Model> load() const;

 private:
  Database db_;
  std::string schema_;
  Query row_;
  std::string stamp_;
};

}  // namespace fstore
