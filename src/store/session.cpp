#include "store/session.h"

#include <fmt/ranges.h>

#include "base/swapped.h"
#include "store/datasets.h"
#include "store/format.h"
#include "store/models.h"

namespace fstore {

namespace {

/// Throws unless the database is a store. Format 1's revision numbers and model ids repeat across
/// stores, so the schema version is returned to detect a restored backup. Empty for later formats.
std::string stamp_of_format_1(Database db) {
  if (require_store(db) != 1) return "";
  return db.text("PRAGMA main.schema_version").value_or("") + " ";
}

}  // namespace

Session::Session(Database db) : db_(db), chunks_(std::make_shared<ChunkSource>(db)) {}

std::shared_ptr<void> Session::reading_models() {
  if (models_.empty()) require_store(db_);
  return chunks_->reading();
}

void Session::forget_if_changed() {
  const std::string revision = stamp_of_format_1(db_) + db_.text(R"(
      SELECT json_array(number, (SELECT token FROM edits ORDER BY rowid DESC LIMIT 1),
                        (SELECT group_concat(id || ':' || checksum) FROM analyses))
      FROM revision)")
                                                            .value_or("");
  if (loader_ && revision == revision_) return;
  revision_ = revision;
  loader_ = std::make_shared<CorpusLoader>(db_);
  splits_.clear();
  all_.reset();
}

StoredAnalysis Session::analysis(std::string_view name) const {
  if (!loader_) require_store(db_);
  StoredAnalysis stored = load_analysis(db_, name);
  require_same_stemmer(stored);
  return stored;
}

std::shared_ptr<Model> Session::model(std::string_view name) {
  if (fold_)
    fail(
        "the model '{}' may have learnt from a fold's held-out labels, "
        "so cross-validation cannot use it",
        name);
  std::string stamp = stamp_of_format_1(db_);
  const std::string meant = model_named(db_, name);
  Query row = db_.query(stamp.empty() ? "SELECT id, token FROM models WHERE name = ?"
                                      : "SELECT id, 0 FROM models WHERE name = ?",
                        meant);
  const std::int64_t id = row.next() ? row.integer(0) : id_of(db_, model_kind, name);
  stamp += fmt::format("{} {}", id, row.integer(1));
  auto& known = models_[meant];
  if (known.first != stamp) known = {stamp, load_model(db_, id, chunks_)};
  return known.second;
}

std::shared_ptr<Dataset> Session::split(const std::string& name) {
  forget_if_changed();
  auto& dataset = splits_[name];
  if (!dataset) {
    dataset =
        load_dataset(db_,
                     db_.query(fmt::format("SELECT {} FROM documents WHERE split = ? ORDER BY id",
                                           dataset_columns(db_)),
                               name),
                     loader_);
  }
  return dataset;
}

std::shared_ptr<Dataset> Session::all_documents() {
  forget_if_changed();
  if (!all_) all_ = documents_where("1");
  return all_;
}

std::shared_ptr<Dataset> Session::documents_where(std::string_view condition) {
  forget_if_changed();
  return load_dataset(db_,
                      db_.query(fmt::format("SELECT {} FROM documents WHERE id IN "
                                            "(SELECT id FROM documents WHERE (\n{}\n)) ORDER BY id",
                                            dataset_columns(db_), condition)),
                      loader_);
}

std::shared_ptr<Dataset> Session::documents(std::span<const std::int64_t> ids) {
  return documents_where(fmt::format("id IN ({})", fmt::join(ids, ",")));
}

std::shared_ptr<Dataset> Session::training() { return fold_ ? fold_ : split("train"); }

void Session::count_on(std::shared_ptr<Dataset> documents,
                       const std::function<void()>& run_statement) {
  const Swapped scope(fold_, documents == training() ? fold_ : std::move(documents));
  run_statement();
}

}  // namespace fstore
