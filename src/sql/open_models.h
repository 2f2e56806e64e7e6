#pragma once

#include <map>

#include "model/model.h"
#include "sql/registry.h"

namespace fstore {

/// A model with a TextScorer, which caches analysed words between calls.
class OpenModel {
 public:
  explicit OpenModel(std::shared_ptr<Model> model) : model(std::move(model)) {}

  /// Throws if the model uses extra features from a view.
  TextScorer& scorer() { return scorer_ ? *scorer_ : scorer_.emplace(*model); }

  const std::shared_ptr<Model> model;

 private:
  std::optional<TextScorer> scorer_;
};

/// Resolves a function's model argument, and caches the model for later calls. The argument is a
/// model's name in this store, `SCHEMA.NAME` for an attached store, or a serialised model.
class OpenModels {
 public:
  explicit OpenModels(std::shared_ptr<Session> session) : session_(std::move(session)) {}

  /// The result may hold a read snapshot, so keep it for one statement at most.
  std::shared_ptr<OpenModel> get(const Arguments& arguments, std::size_t i = 0);

 private:
  std::shared_ptr<OpenModel> of_blob(std::string_view bytes);
  std::shared_ptr<OpenModel> attached(std::string_view schema, std::string_view name);

  struct Known {
    std::string stamp;  // tells this model from another under the same key
    std::shared_ptr<OpenModel> open;
  };

  std::shared_ptr<Session> session_;
  std::map<std::string, Known, std::less<>> by_name_;
  std::map<std::string, Known, std::less<>> by_checksum_;
  std::size_t blob_bytes_ = 0;
};

}  // namespace fstore
