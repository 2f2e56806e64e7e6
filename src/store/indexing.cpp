#include "store/indexing.h"

#include "base/monitor.h"
#include "base/parallel.h"
#include "store/bulk_insert.h"
#include "store/documents.h"
#include "store/packed.h"
#include "store/runs.h"
#include "store/stem_table.h"
#include "store/text_batch.h"
#include "text/analyzer_pool.h"

namespace fstore {

namespace {

struct AnalysedBatch : TextBatch {
  Ragged<StemId> sequences;                 // in the pool's ids
  std::vector<std::string_view> new_stems;  // stems that the pool first saw in this batch
};

/// Gives the pool's stems their ids in the store, and writes the rows.
class IndexWriter {
 public:
  IndexWriter(Connection& db, std::int64_t analysis_id)
      : analysis_id_(analysis_id), stems_(db, analysis_id), rows_(db, "packed_occurrences", 5) {}

  void write(const AnalysedBatch& batch) {
    for (const StemId id : stems_.ids_of(batch.new_stems)) written_.emplace_back(id);

    packed_.clear();
    for (std::size_t row = 0; row < batch.sequences.size(); ++row) {
      packed_.add_row(pack_stems(batch.sequences[row], written_, buffer_));
    }
    for (std::size_t i = 0; i < batch.ids.size(); ++i) {
      const std::string_view title = view_of(packed_[2 * i]);
      const std::string_view text = view_of(packed_[2 * i + 1]);
      rows_.add(analysis_id_, batch.ids[i], packed_checksum(batch.ids[i], title, text), title,
                text);
    }
    rows_.flush();
  }

  void finish() { stems_.finish(); }

 private:
  std::int64_t analysis_id_;
  StemTable stems_;
  std::vector<WrittenId> written_;  // by the pool's id
  BulkInsert rows_;
  Ragged<char> packed_;
  std::vector<char> buffer_;
};

}  // namespace

void index_documents(Connection& db, const StoredAnalysis& analysis,
                     std::span<const std::int64_t> ids) {
  if (ids.empty()) return;
  require_same_stemmer(analysis);
  BatchReader reader(db, ids);
  AnalyzerPool pool(analysis.analysis);
  IndexWriter writer(db, analysis.id);
  Progress progress("analysing", ids.size());
  const auto read = [&](AnalysedBatch& batch) { return reader.fill(batch); };
  const auto analyse = [&](AnalysedBatch& batch) {
    StemId stem = pool.stems().size();
    pool.analyse(batch.texts(), batch.sequences);
    while (stem < pool.stems().size()) batch.new_stems.push_back(pool.stems()[stem++]);
  };
  stream_batches<AnalysedBatch>(read, analyse, [&](const AnalysedBatch& batch) {
    writer.write(batch);
    progress.advance(batch.ids.size());
  });
  writer.finish();
}

StoredAnalysis add_analysis(Connection& db, const std::string& name, AnalysisOptions options,
                            const FileReader& read) {
  if (find_id(db, analysis_kind, name)) {
    StoredAnalysis stored = load_analysis(db, name);
    if (options.describes(stored.analysis, read)) return stored;
    fail(
        "the analysis '{}' has other settings, and an analysis never changes; make a new one with "
        "fstore analysis DB NAME",
        name);
  }
  const Analysis analysis = options.analysis(read);
  options = options.completed();
  const RunRecorder recorder(analysis_kind, name);
  db.run("INSERT INTO analyses (name, ngrams, sorted, settings) VALUES (?, ?, ?, ?)", name,
         analysis.ngrams, analysis.sorted, analysis.settings());
  StoredAnalysis stored{db.getLastInsertRowid(), name, analysis};
  index_documents(db, stored, all_document_ids(db));
  recorder.record(db, options.options(), texts_digest(db), {});
  return stored;
}

void clear_index(Connection& db) {
  db.run_script(
      "DELETE FROM packed_occurrences; DELETE FROM analysis_stems; "
      "UPDATE analyses SET checksum = 0");
}

void save_settings(Connection& db, std::int64_t id, const Analysis& analysis) {
  db.run("UPDATE analyses SET settings = ? WHERE id = ?", analysis.settings(), id);
}

void restore_columns(Connection& db, const StoredAnalysis& stored) {
  db.run("UPDATE analyses SET ngrams = ?, sorted = ? WHERE id = ?", stored.analysis.ngrams,
         stored.analysis.sorted, stored.id);
}

std::int64_t count_stems(Connection& db, const StoredAnalysis& analysis) {
  return db.integer("SELECT count(*) FROM analysis_stems WHERE analysis_id = ?", analysis.id)
      .value_or(0);
}

}  // namespace fstore
