#include "store/text_batch.h"

namespace fstore {

std::vector<Text> TextBatch::texts() const {
  std::vector<Text> texts(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i)
    texts[i] = {view_of(fields[2 * i]), view_of(fields[2 * i + 1])};
  return texts;
}

BatchReader::BatchReader(Database db, std::span<const std::int64_t> ids)
    : BatchReader(
          db.query("SELECT id, title, text, text_hash FROM documents WHERE id >= ? ORDER BY id"),
          ids) {}

BatchReader::BatchReader(Query rows, std::span<const std::int64_t> ids)
    : rows_(std::move(rows)), unread_(ids) {}

bool BatchReader::fill(TextBatch& batch) {
  constexpr std::size_t most_documents = 2048;
  constexpr std::size_t most_bytes = 1 << 20;
  batch.fields.items.reserve(most_bytes + most_bytes / 8);
  bool follows = false;
  while (!unread_.empty() && batch.ids.size() < most_documents &&
         batch.fields.items.size() < most_bytes) {
    const std::int64_t id = unread_.front();
    unread_ = unread_.subspan(1);
    // Stepping to the next row is cheaper than seeking it.
    if (!follows) rows_.with(id);
    if (!rows_.next() || rows_.integer(0) != id) damaged_document(id);
    batch.ids.push_back(id);
    batch.fields.add_row(rows_.text(1));
    batch.fields.add_row(rows_.text(2));
    batch.checksums.push_back(rows_.integer(3));
    follows = !unread_.empty() && unread_[0] > id && unread_[0] - 1 == id;
  }
  rows_.reset();
  return !batch.ids.empty();
}

TextBatch read_document(Database db, std::int64_t id) {
  TextBatch batch;
  BatchReader(db, {&id, 1}).fill(batch);
  return batch;
}

void damaged_stems() { fail("the table of stems is damaged; redo it with fstore check --rebuild"); }

void damaged_document(std::int64_t id) {
  fail(
      "the stored rows of document {} are damaged or missing; "
      "redo them with fstore check --rebuild",
      id);
}

}  // namespace fstore
