#pragma once

#include "store/documents.h"
#include "store/store.h"

namespace fstore {

struct RemoveOptions {
  DocumentChoice documents;
  std::optional<std::string> model, features, analysis, experiment;

  OptionList options();
};

struct Removed {
  std::string kind;
  std::optional<std::string> name;  // none for documents
  std::int64_t count = 1;
};

struct RemoveResult {
  std::vector<Removed> removed;
  bool wiped = true;  // whether the removed bytes are certain to be gone from the file
};

/// Removes the documents with these keys, or what the options name, then commits and compacts.
RemoveResult remove(Store& store, const std::vector<std::string>& keys,
                    const RemoveOptions& options);

}  // namespace fstore
