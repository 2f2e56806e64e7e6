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

struct StoredModel {
  std::int64_t id;
  std::string name;
};

std::vector<StoredModel> models_with_weights(Database db);

/// While it lives, the store is read as it was when it began, and reading a chunk costs no lock and
/// no new statement. Keep none for long: it would stop a host closing its connection.
struct ChunkReading {
  explicit ChunkReading(Database db);

  Query snapshot;
  Query chunks;
};

/// Hands out one ChunkReading for as long as anyone holds it.
class ChunkSource {
 public:
  explicit ChunkSource(Database db) : db_(db) {}

  std::shared_ptr<ChunkReading> reading();

 private:
  Database db_;
  std::weak_ptr<ChunkReading> current_;
};

/// The model reads its chunks through `db` as it needs them, and checks each.
std::shared_ptr<Model> load_model(Database db, std::int64_t id,
                                  std::shared_ptr<ChunkSource> source = nullptr);

}  // namespace fstore
