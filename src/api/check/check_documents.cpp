// Checks the data derived from the documents by recomputing it.

#include <algorithm>

#include "api/check/check_parts.h"
#include "base/monitor.h"
#include "base/strings.h"
#include "store/categories.h"
#include "store/documents.h"
#include "store/embeddings.h"
#include "store/indexing.h"
#include "store/packed.h"
#include "store/refresh.h"
#include "store/runs.h"
#include "store/text_batch.h"
#include "text/analyzer_pool.h"
#include "text/copies.h"

namespace fstore {

namespace {

using Ids = std::vector<std::int64_t>;

Ids with_wrong_hash(Connection& db) {
  Ids wrong;
  for (Statement all = db.query("SELECT id, title, text, text_hash, copy_hash FROM documents");
       all.next();) {
    const TextHashes stored{static_cast<std::uint64_t>(all.integer(3)),
                            static_cast<std::uint64_t>(all.integer(4))};
    if (TextHashes::of({all.text(1), all.text(2)}) != stored) wrong.push_back(all.integer(0));
  }
  return wrong;
}

Ids with_untidy_split(Connection& db) {
  return ids_from(
      db.query("SELECT id FROM documents WHERE split IS NULL OR split IS NOT "
               "nullif(lower(trim(split)), '')"));
}

Ids with_untidy_label(Connection& db) {
  CategoryNames names(label_casing(db));
  Statement commonest_first =
      db.query("SELECT category FROM labels GROUP BY category ORDER BY count(*) DESC, category");
  while (commonest_first.next()) names.spelling(commonest_first.text(0));
  Ids untidy;
  for (Statement all = db.query("SELECT document_id, category, typeof(category) FROM labels");
       all.next();) {
    const std::string_view label = all.text(1);
    if (label.empty() || names.spelling(label) != label || all.text(2) != "text")
      untidy.push_back(all.integer(0));
  }
  untidy.erase(std::unique(untidy.begin(), untidy.end()), untidy.end());
  return untidy;
}

/// Analyses every text again, and compares the result with the stored stems and rows.
class Recount {
 public:
  Recount(Connection& db, const StoredAnalysis& analysis)
      : db_(db), analysis_id_(analysis.id), pool_(analysis.analysis) {
    Statement stems =
        db.query("SELECT id, stem FROM analysis_stems WHERE analysis_id = ?", analysis.id);
    for (; stems.next(); ++stored_count_) {
      checksum_ ^= stem_checksum(stems.integer(0), stems.text(1));
      if (stored_.add(stems.text(1)) == stored_ids_.size()) stored_ids_.push_back(stems.integer(0));
    }
  }

  Ids wrong_rows(const Ids& ids) {
    Statement row = db_.query(
        "SELECT title_stems, text_stems, checksum FROM packed_occurrences WHERE analysis_id = ? "
        "AND document_id = ?");
    BatchReader reader(db_, ids);
    Progress progress("recounting", ids.size());
    Ids wrong;
    for (TextBatch batch; reader.fill(batch); batch = {}) {
      Ragged<StemId> sequences;
      pool_.analyse(batch.texts(), sequences);
      number_new_stems();
      for (std::size_t i = 0; i < batch.ids.size(); ++i) {
        const bool right =
            row.with(analysis_id_, batch.ids[i]).next() &&
            row.text(0) == pack_stems(sequences[2 * i], written_, buffer_) &&
            row.text(1) == pack_stems(sequences[2 * i + 1], written_, buffer_) &&
            row.integer(2) == packed_checksum(batch.ids[i], row.text(0), row.text(1));
        if (!right) wrong.push_back(batch.ids[i]);
      }
      progress.advance(batch.ids.size());
    }
    return wrong;
  }

  // Call `wrong_rows` before these.
  std::size_t missing_stems() const { return missing_; }
  std::size_t unused_stems() const { return stored_count_ - (written_.size() - missing_); }

  std::int64_t checksum() const { return checksum_; }

 private:
  void number_new_stems() {
    while (written_.size() < pool_.stems().size()) {
      const auto found = stored_.find(pool_.stems()[written_.size()]);
      written_.emplace_back(found ? stored_ids_[*found] : most_stems);
      if (!found) ++missing_;
    }
  }

  Connection& db_;
  std::int64_t analysis_id_;
  AnalyzerPool pool_;
  Interner stored_;
  Ids stored_ids_;  // by number in `stored_`
  std::size_t stored_count_ = 0;
  std::int64_t checksum_ = 0;
  std::vector<WrittenId> written_;  // by the pool's id
  std::size_t missing_ = 0;
  std::vector<char> buffer_;
};

void check_analysis(Connection& db, const StoredAnalysis& stored, const Ids& ids,
                    Findings& findings) {
  const std::string part = fmt::format("analysis '{}'", stored.name);
  if (stored.analysis != stored.analysis.with_local_fingerprint()) {
    return findings.add({part, "made with a version of Snowball or ICU that gives other terms"});
  }
  Recount recount(db, stored);
  findings.add_documents(part, "packed row missing or unlike the text", recount.wrong_rows(ids));
  if (recount.missing_stems() != 0)
    findings.add({part, counted(recount.missing_stems(), "stem") + " missing"});
  if (recount.unused_stems() != 0)
    findings.add({part, counted(recount.unused_stems(), "stem") + " in no document"});
  if (db.integer("SELECT checksum FROM analyses WHERE id = ?", stored.id) != recount.checksum()) {
    findings.add({part, "the stems do not match their checksum"});
  }
  if (!db.integer("SELECT 1 FROM analyses WHERE (id, ngrams, sorted) = (?, ?, ?)", stored.id,
                  stored.analysis.ngrams, stored.analysis.sorted)) {
    findings.add({part, "its columns ngrams and sorted disagree with its settings"});
  }
}

}  // namespace

void check_documents(Connection& db, Findings& findings) {
  findings.add_documents("documents", "text_hash is not that of the text", with_wrong_hash(db));
  findings.add_documents("documents", "split missing or not in lower case", with_untidy_split(db));
  findings.add_documents("labels", "label blank or unlike its category's spelling",
                         with_untidy_label(db));
  findings.add_documents("embeddings", "vector altered, or not that of the text",
                         with_damaged_vector(db));
  const Ids ids = all_document_ids(db);
  for (const StoredAnalysis& stored : all_analyses(db)) check_analysis(db, stored, ids, findings);
}

std::vector<std::string> adopt_local_fingerprints(Connection& db) {
  std::vector<std::string> changed;
  for (const StoredAnalysis& stored : all_analyses(db)) {
    const Analysis local = stored.analysis.with_local_fingerprint();
    if (local == stored.analysis) continue;
    save_settings(db, stored.id, local);
    mark_stale(db, analysis_kind.noun, stored.name);
    changed.push_back(stored.name);
  }
  return changed;
}

void rebuild_documents(Connection& db) {
  // Log the changes that bypassed the triggers, so that `refresh` handles them like other edits.
  log_edits(db, with_wrong_hash(db), "text");
  log_edits(db, with_untidy_split(db), "split");
  log_edits(db, with_untidy_label(db), "labels");
  clear_index(db);  // so that a damaged row cannot make the refresh fail
  refresh(db);
  delete_damaged_vectors(db);

  clear_index(db);
  const Ids ids = all_document_ids(db);
  for (const StoredAnalysis& stored : all_analyses(db)) {
    restore_columns(db, stored);
    index_documents(db, stored, ids);
  }
  record_texts_digest(db, texts_digest(db));
}

}  // namespace fstore
