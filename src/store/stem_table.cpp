#include "store/stem_table.h"

#include <sqlite3.h>

#include <algorithm>

#include "base/labels.h"
#include "store/documents.h"
#include "store/packed.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

constexpr std::int64_t most_recent = 32'768;  // about 50 pages of the index
constexpr StemId absent = 0xFFFFFFFF;

/// XORs `change` into the analysis's checksum. SQLite has no XOR operator.
void change_checksum(Connection& db, std::int64_t analysis_id, std::int64_t change) {
  db.run("UPDATE analyses SET checksum = (checksum | ?2) & ~(checksum & ?2) WHERE id = ?1",
         analysis_id, change);
}

/// Dirty pages count against SQLite's cache, and may leave no room for reads. The cache grows in
/// steps, because for a small ingest, allocating a large cache costs more time than it saves.
void leave_room_in_cache(Connection& db) {
  int bytes = 0;
  int unused = 0;
  sqlite3_db_status(db.getHandle(), SQLITE_DBSTATUS_CACHE_USED, &bytes, &unused, 0);
  db.run(fmt::format("PRAGMA cache_size = -{}", std::min(bytes / 1024 + 2048, 131'072)));
}

}  // namespace

StemTable::StemTable(Connection& db, std::int64_t analysis_id)
    : db_(db),
      analysis_id_(analysis_id),
      next_id_(
          db.integer("SELECT max(id) + 1 FROM analysis_stems WHERE analysis_id = ?", analysis_id)
              .value_or(0)),
      was_empty_(next_id_ == 0),
      recent_(db.integer("SELECT count(*) FROM analysis_stems WHERE analysis_id = ? AND recent = 1",
                         analysis_id)
                  .value_or(0)),
      // For an empty table, building the index at the end is faster than updating it per row.
      dropped_index_(db.text(
          "SELECT sql FROM sqlite_schema WHERE name = 'analysis_stems_by_stem' AND type = 'index' "
          "AND NOT EXISTS (SELECT 1 FROM analysis_stems)")),
      insert_(db, "analysis_stems", 4) {
  if (next_id_ < 0 || next_id_ > most_stems) damaged_stems();
  if (dropped_index_) db.run("DROP INDEX analysis_stems_by_stem");
}

std::vector<StemId> StemTable::look_up(std::span<const std::string_view> stems) const {
  std::vector<StemId> ids(stems.size(), absent);
  if (was_empty_) return ids;
  // In the index's own order, so that each of its pages is read once.
  Indices order = all_rows(stems.size());
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return stems[i]; });
  Statement find =
      db_.query("SELECT id FROM analysis_stems WHERE (analysis_id, recent, stem) = (?, ?, ?)");
  for (const int recent : {0, 1}) {
    for (const std::uint32_t i : order) {
      if (ids[i] == absent && find.with(analysis_id_, recent, stems[i]).next())
        ids[i] = find.integer(0);
    }
  }
  return ids;
}

std::vector<StemId> StemTable::ids_of(std::span<const std::string_view> stems) {
  if (!dropped_index_) leave_room_in_cache(db_);
  std::vector<StemId> ids = look_up(stems);
  for (std::size_t i = 0; i < stems.size(); ++i) {
    if (ids[i] != absent) continue;
    const std::int64_t recent = !was_empty_ && recent_ < most_recent ? 1 : 0;
    recent_ += recent;
    ids[i] = next_id_;
    checksum_ ^= stem_checksum(next_id_, stems[i]);
    insert_.add(analysis_id_, next_id_++, stems[i], recent);
    // Insert singly: to check foreign keys, a multi-row INSERT copies each page that it changes.
    if (!dropped_index_) insert_.flush();
  }
  insert_.flush();
  return ids;
}

void StemTable::finish() {
  change_checksum(db_, analysis_id_, checksum_);
  if (dropped_index_) db_.run(*dropped_index_);
  if (recent_ >= most_recent)
    db_.run("UPDATE analysis_stems SET recent = 0 WHERE analysis_id = ? AND recent = 1",
            analysis_id_);
}

void sweep_stems(Connection& db, std::int64_t analysis_id) {
  const std::vector<std::int64_t> ids = ids_from(
      db.query("SELECT id FROM analysis_stems WHERE analysis_id = ? ORDER BY id", analysis_id));
  if (ids.empty()) return;
  std::vector<bool> used(std::clamp<std::int64_t>(ids.back() + 1, 0, most_stems));
  Ragged<StemId> sequences;
  Statement rows = db.query(
      "SELECT document_id, title_stems, text_stems, checksum FROM packed_occurrences "
      "WHERE analysis_id = ?",
      analysis_id);
  while (rows.next()) {
    sequences.clear();
    if (!unpack_document(rows.integer(0), {rows.text(1), rows.text(2)}, rows.integer(3),
                         sequences)) {
      damaged_document(rows.integer(0));
    }
    for (const StemId stem : sequences.items) {
      if (stem < used.size()) used[stem] = true;
    }
  }
  Statement erase =
      db.query("DELETE FROM analysis_stems WHERE analysis_id = ? AND id = ? RETURNING stem");
  std::int64_t checksum = 0;
  for (const std::size_t id : ids) {
    if (id < used.size() && used[id]) continue;
    for (erase.with(analysis_id, id); erase.next();) checksum ^= stem_checksum(id, erase.text(0));
  }
  change_checksum(db, analysis_id, checksum);
}

}  // namespace fstore
