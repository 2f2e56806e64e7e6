#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "store/database.h"
#include "store/names.h"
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

  std::shared_ptr<Dataset> split(const std::string& name);
  std::shared_ptr<Dataset> all_documents();

  /// The documents for which an SQL condition over `documents` holds.
  std::shared_ptr<Dataset> documents_where(std::string_view condition);

  std::shared_ptr<Dataset> documents(std::span<const std::int64_t> ids);

  /// The documents that every statistic is fitted on: the split `train`.
  std::shared_ptr<Dataset> training();

  /// Runs a statement whose fs_ functions treat `documents` as the training split. This lets
  /// cross-validation repeat a feature selection query inside each fold.
  void count_on(std::shared_ptr<Dataset> documents, const std::function<void()>& run_statement);

 private:
  void forget_if_changed();

  Database db_;
  std::shared_ptr<ChunkSource> chunks_;
  std::string revision_;
  std::shared_ptr<CorpusLoader> loader_;
  std::map<std::string, std::shared_ptr<Dataset>> splits_;
  std::shared_ptr<Dataset> all_;
  std::shared_ptr<Dataset> fold_;  // during `count_on`
  std::map<std::string, std::pair<std::string, std::shared_ptr<Model>>, std::less<>> models_;
};

}  // namespace fstore
