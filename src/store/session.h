#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "store/database.h"
#include "store/names.h"
#include "store/slice.h"
#include "text/dataset.h"

namespace fstore {

class ChunkSource;
class CorpusLoader;
class Model;

/// Caches the datasets and models that one connection has loaded. The datasets are reloaded when
/// the documents change, whether through this connection or another.
class Session {
 public:
  explicit Session(Database db);

  Database db() const { return db_; }

  StoredAnalysis analysis(std::string_view name) const;
  std::shared_ptr<Model> model(std::string_view name);

  /// Keeps a read snapshot open for lazily loaded models. Hold it only while using a model.
  std::shared_ptr<void> reading_models();

  /// Puts a slice in force, or with null the whole store, and returns what was in force before.
  /// Use InSlice, which undoes this.
  std::shared_ptr<const SliceRows> look_at(std::shared_ptr<const SliceRows> rows);
  std::shared_ptr<const SliceRows> slice_rows() const { return slice_; }
  Slice slice() const { return slice_ ? slice_->slice : Slice(); }

  // These hold the documents of the slice in force, with its categories.
  std::shared_ptr<Dataset> split(const std::string& name);
  std::shared_ptr<Dataset> all_documents();

  /// The documents that every statistic is fitted on: the split `train`.
  std::shared_ptr<Dataset> training();

  // These may name any stored document. If a target is in force, it gives the categories, and a
  // document outside the slice has none. For the condition, see store/file_columns.h.
  std::shared_ptr<Dataset> documents_where(std::string_view condition);
  std::shared_ptr<Dataset> documents(std::span<const std::int64_t> ids);

  // What the fs_ functions read. They ignore the slice in force, so that a user's view or condition
  // means the same in every command.
  std::shared_ptr<Dataset> stored_split(const std::string& name);
  std::shared_ptr<Dataset> stored_documents();
  std::shared_ptr<Dataset> counted() { return lent_ ? lent_ : stored_split("train"); }

  /// Runs a statement whose fs_ functions treat `documents` as the training split. This lets
  /// a ranking query run on a slice, and cross-validation repeat it inside each fold.
  void count_on(std::shared_ptr<Dataset> documents, const std::function<void()>& run_statement);

 private:
  struct Loaded {
    std::map<std::string, std::shared_ptr<Dataset>> splits;
    std::shared_ptr<Dataset> all;
  };

  void forget_if_changed();
  std::shared_ptr<Dataset> with_target(std::shared_ptr<Dataset> dataset) const;

  Database db_;
  std::shared_ptr<ChunkSource> chunks_;
  std::string revision_;
  std::shared_ptr<CorpusLoader> loader_;
  std::shared_ptr<const SliceRows> slice_;
  Loaded of_store_;
  Loaded of_slice_;
  std::shared_ptr<Dataset> lent_;  // during `count_on`
  bool in_fold_ = false;           // whether `lent_` is other than the training split
  std::map<std::string, std::pair<std::string, std::shared_ptr<Model>>, std::less<>> models_;
};

}  // namespace fstore
