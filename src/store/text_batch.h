#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/database.h"
#include "text/corpus.h"

namespace fstore {

/// The titles and texts of some documents, copied out of the store for other threads to use.
struct TextBatch {
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> checksums;
  Ragged<char> fields;  // each document's title, then its text

  /// Valid until the batch changes.
  std::vector<Text> texts() const;
};

/// Reads a list of documents, a batch at a time.
class BatchReader {
 public:
  /// Reads their titles and texts.
  BatchReader(Database db, std::span<const std::int64_t> ids);

  /// `rows` must select (id, title, text, checksum) in order of id, starting at the id ?1.
  BatchReader(Query rows, std::span<const std::int64_t> ids);

  /// Returns false if no documents were left.
  bool fill(TextBatch& batch);

 private:
  Query rows_;
  std::span<const std::int64_t> unread_;
};

TextBatch read_document(Database db, std::int64_t id);

/// Throws the error for a document whose derived rows are missing or altered.
[[noreturn]] void damaged_document(std::int64_t id);
[[noreturn]] void damaged_stems();

}  // namespace fstore
