#include "api/ingest.h"

#include <sqlite3.h>

#include <filesystem>

#include "base/parallel.h"
#include "store/column_names.h"
#include "store/documents.h"
#include "store/indexing.h"
#include "store/label_history.h"
#include "store/refresh.h"
#include "store/runs.h"
#include "store/slices.h"
#include "store/splits.h"
#include "text/language.h"

namespace fstore {

namespace {

bool has_users_triggers(Connection& db) {
  return db
      .integer("SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND name NOT GLOB 'fstore_*'")
      .has_value();
}

/// Turns off foreign keys, and optionally triggers. Ingest checks and indexes new rows itself.
class WithoutChecks {
 public:
  WithoutChecks(Connection& db, bool with_triggers) : db_(db) { set(with_triggers, false); }
  ~WithoutChecks() { set(true, true); }

 private:
  void set(bool triggers, bool foreign_keys) const {
    sqlite3_db_config(db_.getHandle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, int{triggers}, nullptr);
    sqlite3_db_config(db_.getHandle(), SQLITE_DBCONFIG_ENABLE_FKEY, int{foreign_keys}, nullptr);
  }

  Connection& db_;
};

/// Makes a new store's analysis, in the language of its first records.
void add_default_analysis(Connection& db, AnalysisOptions options,
                          const std::vector<KeyedRecord>& records) {
  std::vector<Text> texts;
  texts.reserve(records.size());
  for (const KeyedRecord& record : records) texts.push_back({record.title, record.text});
  if (adopt_language(options, texts)) {
    note("stemming the texts as {}; for another language, pass --language to a new store",
         options.language.value());
  }
  add_analysis(db, "default", options);
}

/// Throws if the options contradict the store's analysis `default`. A language that they leave open
/// contradicts none.
void require_default_analysis(Connection& db, AnalysisOptions options) {
  if (leaves_language_open(options) && find_id(db, analysis_kind, "default")) {
    const std::string stemmer = load_analysis(db, "default").analysis.stemmer;
    if (!is_one_of(stemmer, "none porter")) options.language = stemmer;
  }
  add_analysis(db, "default", options);
}

/// Reads a batch on this thread while another thread writes the previous batch.
DocumentWriter::Outcome store_documents(Store& store, const std::vector<std::string>& paths,
                                        const IngestOptions& options, Summariser& summariser) {
  constexpr std::size_t batch_bytes = 1 << 20;
  constexpr std::size_t batch_records = 1024;
  std::optional<DocumentWriter> writer;
  Keyer keyer(options.prefix);
  Renames renames(store.db());
  Progress progress("reading documents");
  std::vector<KeyedRecord> filling;
  std::vector<KeyedRecord> writing;
  std::size_t bytes = 0;
  ColumnNames columns = load_column_names(store.db());
  Background background;
  const auto hand_over = [&] {
    if (!writer) {
      // The analysis comes first, because its casing rules are used to case-fold the labels.
      if (all_analyses(store.db()).empty())
        add_default_analysis(store.db(), options.analysis, filling);
      writer.emplace(store.db(), DocumentWriter::Options{options.update, options.restore_removed});
    }
    background.wait();
    progress.advance(filling.size());
    writing.swap(filling);
    background.start([&] { writer->write(writing); });
    filling.clear();
    bytes = 0;
  };
  const auto take = [&](Record&& record) {
    if (options.update && record.text.empty() && is_keyed_by_document_id(record, columns)) {
      fail(
          "{}: document_id is the store's own number for a document, so use fstore label; if the "
          "column holds the ids that you ingested, pass --id document_id",
          place_of(record));
    }
    bytes += record.text.size();
    // The digests are of the row as the file has it, so that a rename does not make it look new.
    filling.push_back(keyer.keyed(std::move(record)));
    renames.follow(filling.back());
    summariser.add(filling.back());
    if (bytes >= batch_bytes || filling.size() >= batch_records) hand_over();
  };
  const Purpose purpose = options.update ? Purpose::update : Purpose::ingest;
  read_records(paths, options.read, purpose, take, send_note, &columns);
  hand_over();
  background.wait();
  save_column_names(store.db(), columns);
  renames.note_followed();
  DocumentWriter::Outcome outcome = writer.value().finish();
  if (outcome.updated != 0) close_label_step(store.db(), LabelOrigin::ingest, source_of(paths));
  return outcome;
}

void note_surprises(Store& store, const DocumentWriter::Outcome& outcome) {
  const auto note = [&](std::size_t count, std::string_view noun, std::string_view what) {
    if (count != 0) send_note(fmt::format("{} {}", counted(count, noun), what));
  };
  note(outcome.dropped_labels, "label", "replaced or removed");
  note(outcome.kept_fixes, "document",
       "kept labels edited in SQL or by fstore label, as the file's have not changed");
  note(outcome.replaced_fixes, "document",
       "had labels from SQL or fstore label, and the file has new ones; fstore label --undo "
       "restores the labels");
  note(outcome.kept_for_new_text, "document", "got a new text and kept the old labels");
  note(outcome.kept_out, "row",
       "kept out because of fstore remove; --restore-removed lets removed documents back in");
  if (!outcome.now_text.empty()) {
    send_note(
        fmt::format("meta now holds text in place of numbers under {}, as some new values are "
                    "codes such as 007",
                    some_of(outcome.now_text)));
  }
  if (outcome.added.empty()) return;
  note(count_known_texts(store.db(), outcome.added), "new document",
       "had a text that the store already held; fstore audit lists copies");
}

void report(Store& store, const DocumentWriter::Outcome& outcome) {
  std::vector<std::string> splits;
  for (const auto& [split, count] : outcome.by_split) {
    if (count != 0) splits.push_back(counted(count, split, split));
  }
  std::string message = fmt::format("stored {}", counted(outcome.added.size(), "new document"));
  if (!splits.empty()) message += fmt::format(" ({})", join(splits, ", "));
  if (outcome.updated != 0) message += fmt::format(", replaced {}", outcome.updated);
  if (outcome.unchanged != 0)
    message += fmt::format(", passed over {} already there", outcome.unchanged);
  send_note(message);
  note_surprises(store, outcome);

  if (outcome.negatives != 0)
    note("{} with no label: taken to be in none of the categories",
         counted(outcome.negatives, "document"));
  const auto waiting = outcome.by_split.find(unlabelled_split);
  if (waiting != outcome.by_split.end() && waiting->second != 0)
    note("{} with no label: taken to be not labelled yet", counted(waiting->second, "document"));
}

}  // namespace

OptionList IngestOptions::options() {
  OptionList of_analysis = analysis.options();
  for (Option& option : of_analysis) {
    option.parse = [this, parse = option.parse](const std::string& text) {
      parse(text);
      check_analysis = true;
    };
  }
  return read.options() +
         OptionList{
             flag_option("update", "Replace documents whose key the store has with other content",
                         update),
             flag_option("dry-run", "Show the columns and categories, and store nothing", dry_run),
             flag_option("restore-removed", "Store documents even if fstore remove took them out",
                         restore_removed),
             text_option("prefix", "TEXT",
                         "Put this before every key, to keep two files' ids apart", prefix)} +
         of_analysis;
}

IngestResult ingest(Store& store, const std::vector<std::string>& paths,
                    const IngestOptions& options) {
  store.start_writing();
  Connection& db = store.db();
  if (options.check_analysis && !all_analyses(db).empty())
    require_default_analysis(db, options.analysis);

  DocumentWriter::Outcome outcome;
  IngestSummary summary;
  {
    // The user's triggers must fire, and may edit any row.
    const bool by_edits = has_users_triggers(db);
    const WithoutChecks unchecked(db, by_edits || options.update);
    Summariser summariser(db);
    outcome = store_documents(store, paths, options, summariser);
    if (outcome.added.size() + outcome.updated + outcome.unchanged + outcome.kept_out == 0) {
      fail("{}: found no documents", join(paths, ", "));
    }
    summary = summariser.finish();
    if (options.dry_run) {
      store.roll_back();
      return {std::move(outcome), summary.stored_categories, summary};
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
      for (const StoredAnalysis& analysis : all_analyses(db))
        index_documents(db, analysis, outcome.added);
      record_texts_digest(db, recorded_texts_digest(db) + outcome.text_hashes);
    }
  }
  refresh(db);
  refresh_slices(db, ChangedDocuments{outcome.added});  // which `edits` does not list
  report(store, outcome);
  return {std::move(outcome), CategoryNames(db).size(), std::move(summary)};
}

}  // namespace fstore
