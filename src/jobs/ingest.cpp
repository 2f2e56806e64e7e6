#include <sqlite3.h>

#include <filesystem>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/strings.h"
#include "jobs/analysis.h"
#include "jobs/column_names.h"
#include "jobs/label_advice.h"
#include "jobs/read_flags.h"
#include "jobs/verb.h"
#include "store/document_writer.h"
#include "store/indexing.h"
#include "store/refresh.h"
#include "store/splits.h"

namespace fstore {

namespace {

constexpr Flag update{"update", "", "Replace documents whose key the store has with other content"};
constexpr Flag prefix{"prefix", "TEXT", "Put this before every key, to keep two files' ids apart"};

bool has_users_triggers(Database db) {
  return db
      .integer("SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND name NOT GLOB 'fstore_*'")
      .has_value();
}

/// New rows are dealt with here, so checking and logging each would be wasted.
class WithoutChecks {
 public:
  WithoutChecks(Database db, bool with_triggers) : db_(db) { set(with_triggers, false); }
  ~WithoutChecks() { set(true, true); }

 private:
  void set(bool triggers, bool foreign_keys) const {
    sqlite3_db_config(db_.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, int{triggers}, nullptr);
    sqlite3_db_config(db_.handle(), SQLITE_DBCONFIG_ENABLE_FKEY, int{foreign_keys}, nullptr);
  }

  Database db_;
};

/// Reads on this thread while another writes the batch before.
DocumentWriter::Outcome store_documents(Job& job) {
  constexpr std::size_t batch_bytes = 1 << 20;
  constexpr std::size_t batch_records = 1024;
  DocumentWriter writer(job.db(), job.options.flag(update));
  Keyer keyer(job.options.text(prefix));
  Progress progress("reading documents");
  std::vector<KeyedRecord> filling;
  std::vector<KeyedRecord> writing;
  std::size_t bytes = 0;
  ColumnNames columns = load_column_names(job.db());
  Background background;
  const auto hand_over = [&] {
    background.wait();
    progress.advance(filling.size());
    writing.swap(filling);
    background.start([&] { writer.write(writing); });
    filling.clear();
    bytes = 0;
  };
  const auto take = [&](Record&& record) {
    bytes += record.text.size();
    filling.push_back(keyer.keyed(std::move(record)));
    if (bytes >= batch_bytes || filling.size() >= batch_records) hand_over();
  };
  read_records(job.arguments, read_options_of(job.options), Purpose::ingest, take, job.note,
               &columns);
  hand_over();
  background.wait();
  save_column_names(job.db(), columns);
  return std::move(writer.outcome());
}

/// How many of the added documents have the text of an earlier one. Finding out takes a pass over
/// the store's hashes, so it is 0 for a small addition to a large store, which must stay cheap.
std::size_t count_known_texts(Database db, std::span<const std::int64_t> added) {
  const std::int64_t affordable = 50'000 + 20 * std::ssize(added);
  const auto earlier = db.integer("SELECT ?1 - min(id) FROM documents", added[0]).value_or(0);
  if (earlier == 0 || earlier > affordable) return 0;
  return db
      .integer(
          "SELECT count(*) FROM documents WHERE id >= ?1 AND text_hash IN "
          "(SELECT text_hash FROM documents WHERE +id < ?1)",
          added[0])
      .value_or(0);
}

void note_surprises(Job& job, const DocumentWriter::Outcome& outcome) {
  const auto note = [&](std::size_t count, std::string_view noun, std::string_view what) {
    if (count != 0) job.note(fmt::format("{} {}", counted(count, noun), what));
  };
  note(outcome.dropped_labels, "label", "replaced or removed");
  note(outcome.kept_fixes, "document", "kept labels edited in SQL, as the file's have not changed");
  note(outcome.kept_for_new_text, "document", "got a new text and kept the old labels");
  if (outcome.added.empty()) return;
  note(count_known_texts(job.db(), outcome.added), "new document",
       "had a text that the store already held; fstore audit lists copies");
}

void report(Job& job, const DocumentWriter::Outcome& outcome, std::size_t negatives) {
  std::vector<std::string> splits;
  for (const auto& [split, count] : outcome.by_split) {
    if (count != 0) splits.push_back(counted(count, split, split));
  }
  std::string message = fmt::format("stored {}", counted(outcome.added.size(), "new document"));
  if (!splits.empty()) message += fmt::format(" ({})", join(splits, ", "));
  if (outcome.updated != 0) message += fmt::format(", replaced {}", outcome.updated);
  if (outcome.unchanged != 0)
    message += fmt::format(", passed over {} already there", outcome.unchanged);
  job.note(message);
  note_surprises(job, outcome);

  const auto in_split = [&](std::string_view split) -> std::int64_t {
    const auto found = outcome.by_split.find(split);
    return found == outcome.by_split.end() ? 0 : found->second;
  };
  if (negatives != 0) {
    job.note(fmt::format("{} with no label: taken to be in none of the categories",
                         counted(negatives, "document")));
  }
  if (in_split(unlabelled_split) != 0) {
    job.note(fmt::format("{} with no label: taken to be not labelled yet",
                         counted(in_split(unlabelled_split), "document")));
  }
  const CategoryNames categories(job.db());
  if (!outcome.added.empty()) {
    for (const std::string& advice : label_advice(categories)) job.note(advice);
  }
  job.rows.begin({"added", "updated", "unchanged", "train", "test", "unlabelled", "categories"});
  job.rows.add({std::ssize(outcome.added), static_cast<std::int64_t>(outcome.updated),
                static_cast<std::int64_t>(outcome.unchanged), in_split("train"), in_split("test"),
                in_split(unlabelled_split), static_cast<std::int64_t>(categories.size())});
}

void ingest(Job& job) {
  const Database db = job.db();
  const std::vector<StoredAnalysis> analyses = all_analyses(db);
  std::optional<Analysis> asked;
  if (analyses.empty() || job.options.only(analysis_options()) != Options()) {
    asked = Analysis::from_options(job.options);
  }

  DocumentWriter::Outcome outcome;
  std::size_t negatives = 0;
  {
    // The user's triggers must fire, and may edit any row.
    const bool by_edits = has_users_triggers(db);
    const WithoutChecks unchecked(db, by_edits || job.options.flag(update));
    outcome = store_documents(job);
    const std::vector<std::string> moved_from = settle_blank_labels(db, outcome.blank);
    for (const std::string& split : moved_from) --outcome.by_split[split];
    outcome.by_split[std::string(unlabelled_split)] += moved_from.size();
    negatives = outcome.blank.size() - moved_from.size();
    if (outcome.added.size() + outcome.updated + outcome.unchanged == 0) {
      fail("{}: found no documents", join(job.arguments, ", "));
    }
    if (by_edits) {
      refresh(db);
    } else if (!outcome.added.empty()) {
      db.run("DELETE FROM edits WHERE document_id >= ?", outcome.added[0]);
      std::set<std::string, std::less<>> splits;
      for (const auto& [split, count] : outcome.by_split) {
        if (count != 0) splits.insert(split);
      }
      splits_changed(db, splits);
      for (const StoredAnalysis& analysis : analyses) index_documents(db, analysis, outcome.added);
      record_texts_digest(db, recorded_texts_digest(db) + outcome.text_hashes);
    }
    if (asked) ensure_analysis(db, "default", *asked, job.options);
  }
  refresh(db);
  report(job, outcome, negatives);
}

/// A little input is written in one go at the end, which spares writing it twice.
Access access_for(const std::vector<std::string>& paths) {
  constexpr std::uintmax_t little = 8 << 20;
  std::uintmax_t bytes = 0;
  for (const std::string& path : paths) {
    std::error_code not_a_file;
    bytes += std::min(little, std::filesystem::file_size(path, not_a_file));
  }
  return bytes < little ? Access::write : Access::long_write;
}

}  // namespace

Verb ingest_verb() {
  return {"ingest",
          "Store labelled texts from files, folders or archives",
          "fstore ingest news.db articles.csv --text body --label topic",
          {{"PATH", "Files, folders or archives; - for standard input", true, true}},
          read_options() + FlagList{update, prefix} + analysis_options(),
          ingest,
          Access::write,
          access_for};
}

}  // namespace fstore
