#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "store/bulk_insert.h"
#include "store/connection.h"
#include "text/corpus.h"

namespace fstore {

/// Finds and adds one analysis's rows of `analysis_stems`.
///
/// New stems would scatter across the index on `stem`, so adding a few would rewrite most of its
/// pages. They are therefore marked `recent`, which keeps them together in the index. The mark is
/// cleared once there are many of them.
class StemTable {
 public:
  StemTable(Connection& db, std::int64_t analysis_id);

  /// Returns each stem's id, adding the stems that are new. No stem may repeat, even across calls.
  std::vector<StemId> ids_of(std::span<const std::string_view> stems);

  /// Call it once, after the last addition.
  void finish();

 private:
  std::vector<StemId> look_up(std::span<const std::string_view> stems) const;

  Connection& db_;
  std::int64_t analysis_id_;
  std::int64_t next_id_;
  bool was_empty_;
  std::int64_t recent_;
  std::optional<std::string> dropped_index_;
  std::int64_t checksum_ = 0;  // XOR over the added stems
  BulkInsert insert_;
};

/// Deletes the stems that no document has any more.
void sweep_stems(Connection& db, std::int64_t analysis_id);

}  // namespace fstore
