#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "read/read.h"
#include "store/bulk_insert.h"
#include "store/categories.h"
#include "store/labels.h"
#include "store/meta.h"
#include "store/removals.h"
#include "store/renames.h"
#include "store/splits.h"

namespace fstore {

/// A record with its key and hashes computed.
struct KeyedRecord : Record {
  TextHashes hashes;
  std::int64_t digest = 0;        // hash of the whole row, apart from its id
  std::int64_t plain_digest = 0;  // the same, leaving out `in_no_category`
  std::int64_t labels_digest = 0;
  std::uint64_t denials = 0;  // hash of `denied`, which an update adds to the digests it records
  std::uint64_t key_hash = 0;
};

/// Gives keys to records. The key of a row with no id is a hash of its content without the labels,
/// plus a counter that tells repeated rows apart.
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

/// Stores documents and labels. A row that has been ingested before is skipped, so that ingesting a
/// file again does not undo later corrections.
class DocumentWriter {
 public:
  struct Options {
    bool update = false;           // otherwise a known key with other content is refused
    bool restore_removed = false;  // otherwise a removed document is kept out
  };

  struct Outcome {
    std::vector<std::int64_t> added;
    std::map<std::string, std::size_t, std::less<>> by_split;  // counts of added documents
    std::size_t negatives = 0;                                 // added as examples of no category
    std::uint64_t text_hashes = 0;                             // sum over the added documents
    std::size_t unchanged = 0;
    std::size_t updated = 0;
    std::size_t kept_out = 0;           // rows of removed documents
    std::size_t dropped_labels = 0;     // labels that updates removed
    std::size_t kept_fixes = 0;         // documents that kept their corrected labels
    std::size_t replaced_fixes = 0;     // documents that lost them to new labels of the file
    std::size_t kept_for_new_text = 0;  // documents with a new text but their old labels
    std::vector<std::string> now_text;  // columns of `meta` that changed from numbers to text
  };

  DocumentWriter(Connection& db, Options options);
  ~DocumentWriter();

  void write(std::span<const KeyedRecord> records);

  /// Settles the splits and the types in `meta`, which depend on all the rows. Call it once.
  Outcome finish();

 private:
  struct KeyHashes;
  struct Version;

  bool may_be_stored(const KeyedRecord& record);
  void add(const KeyedRecord& record);
  bool stays_out(const KeyedRecord& record);
  void meet_again(const KeyedRecord& record);
  Version stored_version(std::int64_t id);
  Version updated_version(std::int64_t id, const Version& stored, const KeyedRecord& record);
  void replace(std::int64_t id, const Version& stored, const Version& wanted,
               const KeyedRecord& record);
  void add_labels(std::int64_t id, const Record& record);
  void flush();

  Connection& db_;
  Options options_;
  std::int64_t first_new_id_;
  bool was_empty_;
  std::unique_ptr<KeyHashes> seen_keys_;
  CategoryNames categories_;
  Renames renames_;
  LabelEditor editor_;
  MetaTypes meta_;
  Removals removals_;
  Statement find_;
  BulkInsert documents_;
  BulkInsert labels_;
  std::set<std::int64_t> matched_;  // stored documents that this update has already matched
  std::vector<Newcomer> newcomers_;
  std::vector<std::int64_t> blank_;        // added to train or test with a blank label
  std::optional<std::string> copy_index_;  // the index's SQL, while the index is dropped
  Outcome outcome_;
};

}  // namespace fstore
