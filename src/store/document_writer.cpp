#include "store/document_writer.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/hash.h"
#include "base/strings.h"
#include "store/label_history.h"
#include "store/picks.h"

namespace fstore {

namespace {

BulkInsert::Cell text_or_null(std::string_view text) {
  return text.empty() ? BulkInsert::Cell() : text;
}

bool is_labelled(const Record& record) { return record.in_no_category || !record.labels.empty(); }

/// Tells apart updates that differ only in which flags say no.
std::int64_t with_denials(std::int64_t digest, const KeyedRecord& record) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(digest) + record.denials);
}

Placement placement_of(const KeyedRecord& record, bool labelled) {
  return first_placement(record.split, labelled, record.has_label_column, record.hashes);
}

std::string_view unless_blank(std::string_view given, std::string_view stored) {
  return trim(given).empty() ? stored : given;
}

bool lacks_text_column(const Record& record) {
  return record.taken && std::ranges::count(*record.taken, "text", &ColumnName::option) == 0;
}

}  // namespace

struct Keyer::Repeats : boost::unordered_flat_map<std::uint64_t, std::uint32_t> {};

Keyer::Keyer(std::string prefix)
    : prefix_(std::move(prefix)), repeats_(std::make_unique<Repeats>()) {}
Keyer::~Keyer() = default;

KeyedRecord Keyer::keyed(Record&& record) {
  KeyedRecord row{std::move(record)};
  row.hashes = TextHashes::of({row.title, row.text});
  const std::uint64_t content = hash_bytes(row.meta, hash_bytes(row.split, row.hashes.exact));
  std::uint64_t labels = 0;  // a sum, so that their order does not matter
  for (const std::string& label : row.labels) labels += hash_bytes(label);
  row.labels_digest = labels;
  for (const std::string& category : row.denied) row.denials += mix(hash_bytes(category));
  row.plain_digest = mix(content + labels);
  row.digest = row.in_no_category ? mix(row.plain_digest) : row.plain_digest;
  if (row.key.empty()) row.key = fmt::format("{:016x}-{}", content, ++(*repeats_)[content]);
  row.key.insert(0, prefix_);
  row.key_hash = hash_bytes(row.key);
  return row;
}

struct DocumentWriter::KeyHashes : boost::unordered_flat_set<std::uint64_t> {};

/// What a row can change in a stored document.
struct DocumentWriter::Version {
  std::string title, text, meta;
  std::string split;  // the awaited split, if the document has one
  Labelling labelling;

  bool operator==(const Version&) const = default;
};

DocumentWriter::DocumentWriter(Connection& db, Options options)
    : db_(db),
      options_(options),
      first_new_id_(
          1 + db.integer("SELECT max(ifnull((SELECT max(id) FROM documents), 0), "
                         "ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'documents'), 0))")
                  .value_or(0)),
      was_empty_(!db.integer("SELECT 1 FROM documents")),
      seen_keys_(std::make_unique<KeyHashes>()),
      categories_(db),
      renames_(db),
      editor_(db),
      meta_(db),
      removals_(db),
      find_(db.query("SELECT id, source, printf('%s %s', digest, earlier_digests) FROM documents "
                     "WHERE key = ?")),
      documents_(
          db,
          "documents (id, key, split, automatic_split, awaited_split, no_category, text_hash, "
          "copy_hash, source, digest, labels_digest, meta, title, text)",
          14),
      labels_(db, "labels (document_id, category)", 2) {
  if (!was_empty_) return;
  // Building the index once at the end is faster than updating it for every row.
  copy_index_ = db.text("SELECT sql FROM sqlite_schema WHERE name = 'documents_by_copy'");
  if (copy_index_) db.run("DROP INDEX documents_by_copy");
}

DocumentWriter::~DocumentWriter() = default;

bool DocumentWriter::may_be_stored(const KeyedRecord& record) {
  if (seen_keys_->insert(record.key_hash).second) return !was_empty_;
  flush();  // an earlier row with this key may still be in the buffer
  return true;
}

void DocumentWriter::write(std::span<const KeyedRecord> records) {
  for (const KeyedRecord& record : records) {
    if (may_be_stored(record) && find_.with(record.key).next()) {
      meet_again(record);
    } else if (stays_out(record)) {
      ++outcome_.kept_out;
    } else if (options_.update && lacks_text_column(record)) {
      fail(
          "{}: no stored document has the id '{}', and the file has no text for a new one; "
          "correct the id, or pass the --prefix that the documents were ingested with",
          place_of(record), record.key);
    } else {
      add(record);
    }
  }
  flush();
}

DocumentWriter::Outcome DocumentWriter::finish() {
  if (copy_index_) db_.run(*copy_index_);
  outcome_.now_text = meta_.finish();
  const auto last_edit = db_.integer("SELECT max(rowid) FROM edits").value_or(0);
  std::vector<Move> moves = settle_blank_labels(db_, blank_);
  outcome_.negatives += blank_.size() - moves.size();
  std::ranges::move(settle_newcomers(db_, std::move(newcomers_)), std::back_inserter(moves));
  for (const auto& [from, to] : moves) {
    --outcome_.by_split[from];
    ++outcome_.by_split[to];
  }
  // Delete these moves from the log, or `refresh` would treat them as the user's choice of split.
  db_.run("DELETE FROM edits WHERE rowid > ? AND changed = 'split' AND document_id >= ?", last_edit,
          first_new_id_);
  forget_first_labels(db_, first_new_id_);
  return std::move(outcome_);
}

void DocumentWriter::flush() {
  documents_.flush();
  labels_.flush();
}

bool DocumentWriter::stays_out(const KeyedRecord& record) {
  const Removals::Incoming row{record.key, record.digest, record.hashes.normalised};
  if (!options_.restore_removed) return removals_.holds(row, options_.update);
  removals_.forget(row);
  return false;
}

void DocumentWriter::add(const KeyedRecord& record) {
  const std::int64_t id = first_new_id_ + outcome_.added.size();
  const bool labelled = is_labelled(record);
  const auto [split, awaited, automatic] = placement_of(record, labelled);
  const std::string meta = meta_.typed(id, record.meta);
  documents_.add(id, record.key, split, std::int64_t{automatic}, text_or_null(awaited),
                 std::int64_t{record.in_no_category},
                 static_cast<std::int64_t>(record.hashes.exact),
                 static_cast<std::int64_t>(record.hashes.normalised), *record.source, record.digest,
                 record.labels_digest, text_or_null(meta), record.title, record.text);
  add_labels(id, record);
  outcome_.added.push_back(id);
  outcome_.text_hashes += record.hashes.exact;
  if (record.in_no_category) ++outcome_.negatives;
  const auto known = outcome_.by_split.find(split);
  ++(known != outcome_.by_split.end() ? known->second : outcome_.by_split[std::string(split)]);
  if (labelled && automatic) newcomers_.push_back({id, record.hashes});
  if (!labelled && (split == "train" || split == "test")) blank_.push_back(id);
}

/// Handles a row whose key is already stored. `find_` must be positioned on that document.
void DocumentWriter::meet_again(const KeyedRecord& record) {
  const std::int64_t id = find_.integer(0);
  const std::string source(find_.is_null(1) ? "plain SQL" : find_.text(1));
  const auto has_seen = [&](std::int64_t digest) {
    return is_one_of(std::to_string(digest), find_.text(2));
  };
  // Format 1 gave "no category" the digest of a blank label. Accept that digest unless updating.
  const bool seen = has_seen(record.digest) || has_seen(with_denials(record.digest, record)) ||
                    (!options_.update && has_seen(record.plain_digest));
  find_.reset();
  const bool met_before = id >= first_new_id_ || (options_.update && !matched_.insert(id).second);
  if (seen) {
    ++outcome_.unchanged;
    return;
  }
  if (met_before) {
    fail(
        "{}: an earlier row of {} has the id '{}' too, with other content; ingest each file with "
        "its own --prefix, or pass --id none; if each label has a row, sort the rows by id",
        place_of(record), source, record.key);
  }
  const Version stored = stored_version(id);
  const Version wanted = updated_version(id, stored, record);
  if (wanted != stored && !options_.update) {
    fail(
        "{}: the store has other content under the key '{}', from {}; "
        "pass --update to replace it, or --prefix NAME to keep both",
        place_of(record), record.key, source);
  }
  replace(id, stored, wanted, record);
  ++(wanted == stored ? outcome_.unchanged : outcome_.updated);
}

DocumentWriter::Version DocumentWriter::stored_version(std::int64_t id) {
  Statement row = db_.query(
      "SELECT title, text, meta, ifnull(awaited_split, split) FROM documents WHERE id = ?", id);
  row.next();
  return {std::string(row.text(0)), std::string(row.text(1)), std::string(row.text(2)),
          std::string(row.text(3)), editor_.stored(id)};
}

/// Blank fields of the row keep their stored values, and a flag changes only its own category.
/// Labels that a person corrected are also kept, unless the file's labels have changed since the
/// last ingest.
DocumentWriter::Version DocumentWriter::updated_version(std::int64_t id, const Version& stored,
                                                        const KeyedRecord& record) {
  Version wanted{std::string(unless_blank(record.title, stored.title)),
                 std::string(unless_blank(record.text, stored.text)),
                 meta_.merged(id, stored.meta, record.meta),
                 placement_of(record, false).automatic ? stored.split : record.split,
                 stored.labelling};
  // A document that was picked for labelling has left the file's pool for good.
  if (wanted.split != stored.split && !is_one_of(wanted.split, "train test") &&
      stored.labelling.is_labelled() && was_picked(db_, id))
    wanted.split = stored.split;
  Labelling given = labelling_from(record, stored.labelling, categories_);
  if (given == stored.labelling) return wanted;

  const auto last_given = db_.integer("SELECT labels_digest FROM documents WHERE id = ?", id);
  const bool given_before =
      (last_given == record.labels_digest ||
       last_given == with_denials(record.labels_digest, record)) &&
      // "No category" hashes like a blank label, but is still new for an unlabelled document.
      (stored.labelling.is_labelled() || !given.no_category);
  // The digest misses a file that only spells its old labels in another way.
  const std::optional<Labelling> corrected = labels_before_correction(db_, id);
  const bool repeats_corrected = corrected && renames_.followed(*corrected, categories_) == given;
  if (given.is_labelled() && !given_before && !repeats_corrected) {
    if (corrected && stored.labelling.is_labelled()) ++outcome_.replaced_fixes;
    wanted.labelling = std::move(given);
    return wanted;
  }
  if (given.is_labelled()) ++outcome_.kept_fixes;
  if (stored.labelling.is_labelled() &&
      (wanted.text != stored.text || wanted.title != stored.title))
    ++outcome_.kept_for_new_text;
  return wanted;
}

/// The triggers log these updates like any other edit.
void DocumentWriter::replace(std::int64_t id, const Version& stored, const Version& wanted,
                             const KeyedRecord& record) {
  const auto set = [&](std::string_view column, const std::string& value) {
    db_.run(fmt::format("UPDATE documents SET {} = ? WHERE id = ?", column), value, id);
  };
  db_.run(
      "UPDATE documents SET earlier_digests = trim(printf('%s %s', earlier_digests, digest)), "
      "digest = ?, labels_digest = iif(?, ?, labels_digest) WHERE id = ?",
      with_denials(record.digest, record), is_labelled(record),
      with_denials(record.labels_digest, record), id);
  if (wanted.title != stored.title) set("title", wanted.title);
  if (wanted.text != stored.text) set("text", wanted.text);
  if (wanted.meta != stored.meta) set("meta", wanted.meta);
  if (wanted != stored && !record.text.empty()) set("source", *record.source);
  if (wanted.split != stored.split)
    give_split(db_, id, placement_of(record, wanted.labelling.is_labelled()));
  if (wanted.labelling != stored.labelling)
    outcome_.dropped_labels += editor_.replace(id, wanted.labelling);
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
