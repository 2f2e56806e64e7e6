#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "store/connection.h"

namespace fstore {

/// Deletes the documents, and records hashes by which `Removals` recognises them later. The hashes
/// are salted, so that they cannot be matched with another store's.
void remove_documents(Connection& db, std::span<const std::int64_t> ids);

/// Recognises incoming rows that belong to a removed document. A row matches if it has the
/// document's key and either has its text or equals a row that the document was ingested from. The
/// text alone is enough if no copy of that text stayed in the store.
class Removals {
 public:
  struct Incoming {
    std::string_view key;
    std::int64_t digest;
    std::uint64_t copy_hash;
  };

  explicit Removals(Connection& db);

  /// With `by_key`, a matching key is enough. That suits an update, whose keys refer to stored
  /// documents. In other files, an equal key may be a coincidence, such as a row number.
  bool holds(const Incoming& row, bool by_key);

  void forget(const Incoming& row);

 private:
  std::optional<std::int64_t> salt_;  // none if nothing was ever removed
  Statement find_;
  Statement erase_;
};

}  // namespace fstore
