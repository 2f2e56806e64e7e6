#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "read/read.h"
#include "store/bulk_insert.h"
#include "store/categories.h"

namespace fstore {

/// A record with its identity worked out.
struct KeyedRecord : Record {
  std::int64_t text_hash = 0;
  std::int64_t digest = 0;  // of all that the row says
  std::int64_t labels_digest = 0;
  std::uint64_t key_hash = 0;
};

/// Gives keys to records. A row with no id is keyed by its content, labels aside, and by how many
/// such rows came before it.
class Keyer {
 public:
  explicit Keyer(std::string prefix);
  ~Keyer();

  KeyedRecord keyed(Record&& record);

 private:
  struct Repeats;

  std::string prefix_;
  std::unique_ptr<Repeats> repeats_;
};

/// Stores documents and labels. A row that was ingested before is passed over, so that labels fixed
/// since then survive. A known key with other content is refused, unless `update` is set.
class DocumentWriter {
 public:
  struct Outcome {
    std::vector<std::int64_t> added;
    std::map<std::string, std::size_t, std::less<>> by_split;  // of those added
    std::vector<std::int64_t> blank;  // added to train or test with no label
    std::uint64_t text_hashes = 0;    // their sum
    std::size_t unchanged = 0;
    std::size_t updated = 0;
    std::size_t dropped_labels = 0;     // that updated documents had, and have no longer
    std::size_t kept_fixes = 0;         // updated documents whose labels stay unlike the file's
    std::size_t kept_for_new_text = 0;  // those with a new text and labels that it did not bring
  };

  DocumentWriter(Connection& db, bool update);
  ~DocumentWriter();

  void write(std::span<const KeyedRecord> records);
  Outcome& outcome() { return outcome_; }

 private:
  struct KeyHashes;

  bool may_be_stored(const KeyedRecord& record);
  void add(const KeyedRecord& record);
  void replace(std::int64_t id, const KeyedRecord& record);
  void update_labels(std::int64_t id, const KeyedRecord& record);
  void add_labels(std::int64_t id, const Record& record);
  void flush();

  Connection& db_;
  bool update_;
  std::int64_t first_new_id_;
  bool was_empty_;
  std::unique_ptr<KeyHashes> seen_keys_;
  CategoryNames categories_;
  Statement find_;
  BulkInsert documents_;
  BulkInsert labels_;
  std::set<std::int64_t> matched_;  // old documents that an update has met already
  Outcome outcome_;
};

}  // namespace fstore
