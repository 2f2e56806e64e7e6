#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "store/connection.h"

namespace fstore {

/// Deletes the documents, and records hashes by which `Removals` knows them again. The hashes are
/// salted, so that they cannot be matched with another store's.
void remove_documents(Connection& db, std::span<const std::int64_t> ids);

/// Tells whether an incoming row is that of a removed document. It is if it has the document's key
/// and is a row that the document was ingested from, or has its text. The text alone is enough if
/// no copy of it stayed in the store.
class Removals {
 public:
  struct Row {
    std::string_view key;
    std::int64_t digest;
    std::uint64_t copy_hash;
  };

  explicit Removals(Connection& db);

  /// With `by_key`, the key alone is enough. That suits an update, whose keys name stored
  /// documents. Other files may just number their rows alike.
  bool holds(const Row& row, bool by_key);

  void forget(const Row& row);

 private:
  std::optional<std::int64_t> salt_;  // none if nothing was ever removed
  Statement find_;
  Statement erase_;
};

}  // namespace fstore
