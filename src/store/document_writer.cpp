#include "store/document_writer.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/hash.h"
#include "store/splits.h"
#include "text/corpus.h"

namespace fstore {

namespace {

BulkInsert::Cell text_or_null(std::string_view text) {
  return text.empty() ? BulkInsert::Cell() : text;
}

std::string place_of(const Record& record) {
  return record.line == 0 ? *record.source : fmt::format("{}:{}", *record.source, record.line);
}

std::string_view split_for(const KeyedRecord& record) {
  const bool usual = record.split == "train" || record.split == "test";
  if (record.split.empty() || record.split == unlabelled_split) {
    return record.labels.empty() ? unlabelled_split : automatic_split(record.text_hash);
  }
  return usual && !record.has_label_column ? unlabelled_split : record.split;
}

}  // namespace

struct Keyer::Repeats : boost::unordered_flat_map<std::uint64_t, std::uint32_t> {};

Keyer::Keyer(std::string prefix)
    : prefix_(std::move(prefix)), repeats_(std::make_unique<Repeats>()) {}
Keyer::~Keyer() = default;

KeyedRecord Keyer::keyed(Record&& record) {
  KeyedRecord row{std::move(record)};
  row.text_hash = hash_text({row.title, row.text});
  const std::uint64_t content = hash_bytes(row.meta, hash_bytes(row.split, row.text_hash));
  std::uint64_t labels = 0;  // a sum, so that their order does not matter
  for (const std::string& label : row.labels) labels += hash_bytes(label);
  row.labels_digest = labels;
  row.digest = mix(content + labels);
  if (row.key.empty()) row.key = fmt::format("{:016x}-{}", content, ++(*repeats_)[content]);
  row.key.insert(0, prefix_);
  row.key_hash = hash_bytes(row.key);
  return row;
}

struct DocumentWriter::KeyHashes : boost::unordered_flat_set<std::uint64_t> {};

DocumentWriter::DocumentWriter(Connection& db, bool update)
    : db_(db),
      update_(update),
      first_new_id_(
          1 + db.integer("SELECT max(ifnull((SELECT max(id) FROM documents), 0), "
                         "ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'documents'), 0))")
                  .value_or(0)),
      was_empty_(!db.integer("SELECT 1 FROM documents")),
      seen_keys_(std::make_unique<KeyHashes>()),
      categories_(db),
      find_(db.query("SELECT id, digest, source FROM documents WHERE key = ?")),
      documents_(db,
                 "documents (id, key, split, automatic_split, awaited_split, text_hash, source, "
                 "digest, labels_digest, meta, title, text)",
                 12),
      labels_(db, "labels (document_id, category)", 2) {}

DocumentWriter::~DocumentWriter() = default;

bool DocumentWriter::may_be_stored(const KeyedRecord& record) {
  if (seen_keys_->insert(record.key_hash).second) return !was_empty_;
  flush();  // or the look-up would miss its twin
  return true;
}

void DocumentWriter::write(std::span<const KeyedRecord> records) {
  for (const KeyedRecord& record : records) {
    if (!may_be_stored(record) || !find_.with(record.key).next()) {
      add(record);
      continue;
    }
    const std::int64_t id = find_.integer(0);
    const bool met_before = id >= first_new_id_ || (update_ && !matched_.insert(id).second);
    if (!find_.is_null(1) && find_.integer(1) == record.digest) {
      ++outcome_.unchanged;
    } else if (met_before) {
      fail(
          "{}: an earlier row of {} has the id '{}' too, with other content; ingest each file with "
          "its own --prefix, or pass --id none; if each label has a row, sort the rows by id",
          place_of(record), find_.text(2), record.key);
    } else if (update_) {
      replace(id, record);
    } else {
      fail(
          "{}: the store has other content under the key '{}', from {}; "
          "pass --update to replace it, or --prefix NAME to keep both",
          place_of(record), record.key, find_.is_null(2) ? "plain SQL" : find_.text(2));
    }
    find_.reset();
  }
  flush();
}

void DocumentWriter::flush() {
  documents_.flush();
  labels_.flush();
}

void DocumentWriter::add(const KeyedRecord& record) {
  const std::int64_t id = first_new_id_ + outcome_.added.size();
  const std::string_view split = split_for(record);
  const bool given = !record.split.empty() && record.split != unlabelled_split;
  const std::string_view awaited =
      given && split != record.split ? record.split : std::string_view();
  documents_.add(id, record.key, split, std::int64_t{!given}, text_or_null(awaited),
                 record.text_hash, *record.source, record.digest, record.labels_digest,
                 text_or_null(record.meta), record.title, record.text);
  add_labels(id, record);
  outcome_.added.push_back(id);
  outcome_.text_hashes += record.text_hash;
  const auto known = outcome_.by_split.find(split);
  ++(known != outcome_.by_split.end() ? known->second : outcome_.by_split[std::string(split)]);
  if (record.labels.empty() && (split == "train" || split == "test")) outcome_.blank.push_back(id);
}

void DocumentWriter::replace(std::int64_t id, const KeyedRecord& record) {
  find_.reset();
  update_labels(id, record);
  // The triggers log this as they would any edit. What the file does not give is left as it is.
  db_.run(
      "UPDATE documents SET source = ?2, digest = ?3, "
      "title = ?5, text = ?6, split = iif(?1 = '' OR ?1 = ?7 AND id IN (SELECT document_id "
      "FROM labels), split, ?1), meta = CASE WHEN ?4 = '' THEN meta "
      "WHEN json_valid(meta) THEN json_patch(meta, ?4) ELSE ?4 END WHERE id = ?8",
      record.split, *record.source, record.digest, record.meta, record.title, record.text,
      unlabelled_split, id);
  ++outcome_.updated;
}

/// Labels that were fixed in SQL stay for as long as the file gives what it gave before.
void DocumentWriter::update_labels(std::int64_t id, const KeyedRecord& record) {
  std::set<std::string> stored;
  for (Statement own = db_.query("SELECT category FROM labels WHERE document_id = ?", id);
       own.next();)
    stored.emplace(own.text(0));
  std::set<std::string> given;
  for (const std::string& label : record.labels) given.emplace(categories_.spelling(label));
  const auto differs = [&](std::string_view column, std::int64_t value) {
    return db_.integer(fmt::format("SELECT {} FROM documents WHERE id = ?", column), id) != value;
  };

  if (!record.has_label_column || !differs("labels_digest", record.labels_digest)) {
    if (stored == given) return;
    if (record.has_label_column) ++outcome_.kept_fixes;
    if (!stored.empty() && differs("text_hash", record.text_hash)) ++outcome_.kept_for_new_text;
    return;
  }
  db_.run("UPDATE documents SET labels_digest = ? WHERE id = ?", record.labels_digest, id);
  for (const std::string& label : stored) {
    if (given.erase(label) != 0) continue;
    db_.run("DELETE FROM labels WHERE document_id = ? AND category = ?", id, label);
    ++outcome_.dropped_labels;
  }
  for (const std::string& label : given)
    db_.run("INSERT INTO labels (document_id, category) VALUES (?, ?)", id, label);
}

void DocumentWriter::add_labels(std::int64_t id, const Record& record) {
  std::vector<std::string_view> seen;
  for (const std::string& label : record.labels) {
    const std::string_view category = categories_.spelling(label);
    if (std::ranges::count(seen, category) != 0) continue;
    seen.push_back(category);
    labels_.add(id, category);
  }
}

}  // namespace fstore
