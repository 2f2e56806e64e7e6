#include "store/session.h"

#include <fmt/ranges.h>

#include "base/swapped.h"
#include "store/datasets.h"
#include "store/file_columns.h"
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

std::vector<std::int64_t> ids_in(const SliceRows& rows, std::optional<std::string_view> split) {
  std::vector<std::int64_t> ids;
  for (const SliceRows::Document& document : rows.documents) {
    if (!split || document.split == *split) ids.push_back(document.id);
  }
  return ids;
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
  of_store_ = {};
  of_slice_ = {};
}

StoredAnalysis Session::analysis(std::string_view name) const {
  if (!loader_) require_store(db_);
  StoredAnalysis stored = load_analysis(db_, name);
  require_same_stemmer(stored);
  return stored;
}

std::shared_ptr<Model> Session::model(std::string_view name) {
  if (in_fold_)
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

std::shared_ptr<const SliceRows> Session::look_at(std::shared_ptr<const SliceRows> rows) {
  if (rows != slice_) of_slice_ = {};
  return std::exchange(slice_, std::move(rows));
}

std::shared_ptr<Dataset> Session::stored_split(const std::string& name) {
  forget_if_changed();
  auto& dataset = of_store_.splits[name];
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

std::shared_ptr<Dataset> Session::stored_documents() {
  forget_if_changed();
  if (!of_store_.all) {
    of_store_.all = load_dataset(
        db_, db_.query(fmt::format("SELECT {} FROM documents ORDER BY id", dataset_columns(db_))),
        loader_);
  }
  return of_store_.all;
}

std::shared_ptr<Dataset> Session::split(const std::string& name) {
  if (!slice_) return stored_split(name);
  forget_if_changed();
  if (!of_slice_.splits.contains(name)) of_slice_.splits[name] = documents(ids_in(*slice_, name));
  return of_slice_.splits[name];
}

std::shared_ptr<Dataset> Session::all_documents() {
  if (!slice_) return stored_documents();
  forget_if_changed();
  if (!of_slice_.all) of_slice_.all = documents(ids_in(*slice_, std::nullopt));
  return of_slice_.all;
}

std::shared_ptr<Dataset> Session::training() { return lent_ ? lent_ : split("train"); }

std::shared_ptr<Dataset> Session::documents_where(std::string_view condition) {
  forget_if_changed();
  const std::string sql = fmt::format("SELECT {} FROM documents WHERE id IN ({}) ORDER BY id",
                                      dataset_columns(db_), ids_where_sql(db_, condition));
  return with_target(load_dataset(db_, db_.query(sql), loader_));
}

std::shared_ptr<Dataset> Session::documents(std::span<const std::int64_t> ids) {
  forget_if_changed();
  const std::string sql = fmt::format(
      "SELECT {} FROM documents WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
      dataset_columns(db_));
  return with_target(
      load_dataset(db_, db_.query(sql, fmt::format("[{}]", fmt::join(ids, ","))), loader_));
}

std::shared_ptr<Dataset> Session::with_target(std::shared_ptr<Dataset> dataset) const {
  if (!slice_ || !slice_->slice.target) return dataset;
  Labels labels{slice_->labels.categories};
  const std::vector<SliceRows::Document>& known = slice_->documents;
  for (const std::int64_t id : dataset->ids) {
    const auto found = std::ranges::lower_bound(known, id, {}, &SliceRows::Document::id);
    labels.of_row.add_row(found != known.end() && found->id == id
                              ? slice_->labels.of_row[found - known.begin()]
                              : std::span<const std::uint32_t>());
  }
  dataset->labels = labels.restricted_to(labels.used_categories());
  return dataset;
}

void Session::count_on(std::shared_ptr<Dataset> documents,
                       const std::function<void()>& run_statement) {
  const Swapped fold(in_fold_, in_fold_ || documents != training());
  const Swapped lending(lent_, std::move(documents));
  run_statement();
}

}  // namespace fstore
