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
/// New stems fall all over the index by stem, so a few of them would rewrite most of its pages.
/// They are marked `recent` instead, which keeps them together, and join the rest when they are
/// many.
class StemTable {
 public:
  StemTable(Connection& db, std::int64_t analysis_id);

  /// The id of each stem, which is added if need be. No stem may be given twice, in any call.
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
  std::int64_t checksum_ = 0;  // of those added
  BulkInsert insert_;
};

/// Deletes the stems that no document has any more.
void sweep_stems(Connection& db, std::int64_t analysis_id);

}  // namespace fstore
