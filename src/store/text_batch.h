#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/database.h"
#include "text/corpus.h"

namespace fstore {

/// Some documents' two fields, copied out of the store so that other threads can work on them.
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

  /// Reads the rows of (id, title, text, checksum) that `rows` yields in order, from the id ?1 on.
  BatchReader(Query rows, std::span<const std::int64_t> ids);

  /// Says whether there was anything left to fill it with.
  bool fill(TextBatch& batch);

 private:
  Query rows_;
  std::span<const std::int64_t> unread_;
};

/// A batch of that one document.
TextBatch read_document(Database db, std::int64_t id);

/// Throws the error for a document whose derived rows are missing or altered.
[[noreturn]] void damaged_document(std::int64_t id);
[[noreturn]] void damaged_stems();

}  // namespace fstore
