#include "store/corpus_loader.h"

#include <utility>

#include "base/embedded.h"
#include "base/monitor.h"
#include "base/parallel.h"
#include "store/names.h"
#include "store/packed.h"
#include "store/text_batch.h"
#include "text/analyzer_pool.h"

namespace fstore {

namespace {

struct PackedBatch : TextBatch {
  Ragged<StemId> sequences;
};

void unpack(PackedBatch& batch) {
  const std::vector<Text> rows = batch.texts();
  batch.sequences.items.reserve(batch.fields.items.size() / 2);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!unpack_document(batch.ids[i], rows[i], batch.checksums[i], batch.sequences)) {
      damaged_document(batch.ids[i]);
    }
  }
}

}  // namespace

Corpus CorpusLoader::load(const Analysis& analysis, std::span<const std::int64_t> ids) {
  const bool texts_edited = db_.integer("SELECT 1 FROM edits WHERE changed = 'text'").has_value();
  for (StoredAnalysis& stored : all_analyses(db_)) {
    // The n-gram settings do not affect the stems, so ignore them in the comparison.
    stored.analysis.ngrams = analysis.ngrams;
    stored.analysis.sorted = analysis.sorted;
    if (texts_edited || stored.analysis != analysis) continue;
    Corpus corpus = read_packed(stored.id, ids);
    corpus.analysis = analysis;
    return corpus;
  }
  return analyse_texts(analysis, ids);
}

const Ragged<char>& CorpusLoader::dictionary(std::int64_t analysis_id) {
  if (const auto known = dictionaries_.find(analysis_id); known != dictionaries_.end()) {
    return known->second;
  }
  Ragged<char> spellings;
  std::vector<std::uint32_t> ids;
  std::int64_t checksum = 0;
  Query stems = db_.query("SELECT id, stem FROM analysis_stems WHERE analysis_id = ? ORDER BY id",
                          analysis_id);
  while (stems.next()) {
    const std::int64_t id = stems.integer(0);
    if (id < 0 || id >= most_stems) damaged_stems();
    ids.push_back(id);
    spellings.add_row(stems.text(1));
    checksum ^= stem_checksum(id, stems.text(1));
  }
  if (db_.integer("SELECT checksum FROM analyses WHERE id = ?", analysis_id) != checksum) {
    damaged_stems();
  }
  // Removed stems leave gaps in the ids. The checksum has passed, so the ids are safe as sizes.
  const std::vector<std::size_t> starts = std::exchange(spellings.starts, {});
  for (std::size_t i = 0; i < ids.size(); ++i) spellings.starts.resize(ids[i] + 1, starts[i]);
  spellings.starts.push_back(starts.back());
  return dictionaries_[analysis_id] = std::move(spellings);
}

Corpus CorpusLoader::read_packed(std::int64_t analysis_id, std::span<const std::int64_t> ids) {
  constexpr StemId unnumbered = 0xFFFFFFFF;
  const Ragged<char>& spellings = dictionary(analysis_id);
  std::vector<StemId> own_ids(spellings.size(), unnumbered);
  Corpus corpus;
  BatchReader reader(db_.query(embedded("queries/read_matrix.sql"), 0, analysis_id), ids);
  Progress progress("reading occurrences", ids.size());

  const auto renumber = [&](PackedBatch& batch) {
    for (StemId& stem : batch.sequences.items) {
      if (stem >= own_ids.size() || own_ids[stem] == unnumbered) {
        if (stem >= own_ids.size() || spellings[stem].empty()) damaged_stems();
        own_ids[stem] = corpus.spellings.size();
        corpus.spellings.add_row(spellings[stem]);
      }
      stem = own_ids[stem];
    }
    if (corpus.sequences.size() == 0) {
      // A generous guess, since untouched pages cost nothing and growing would copy.
      const std::size_t per_document = batch.sequences.items.size() / batch.ids.size();
      corpus.sequences.items.reserve(std::min<std::size_t>(2 * per_document * ids.size(), 1 << 27));
    }
    corpus.sequences.append(batch.sequences);
    progress.advance(batch.ids.size());
  };
  stream_batches<PackedBatch>([&](PackedBatch& batch) { return reader.fill(batch); }, unpack,
                              renumber);
  return corpus;
}

Corpus CorpusLoader::analyse_texts(const Analysis& analysis,
                                   std::span<const std::int64_t> ids) const {
  Corpus corpus{analysis};
  BatchReader reader(db_, ids);
  AnalyzerPool pool(analysis);
  Progress progress("analysing", ids.size());
  stream_batches<TextBatch>(
      [&](TextBatch& batch) { return reader.fill(batch); },
      [&](TextBatch& batch) { pool.analyse(batch.texts(), corpus.sequences); },
      [&](TextBatch& batch) { progress.advance(batch.ids.size()); });
  corpus.spellings = pool.spellings();
  return corpus;
}

}  // namespace fstore
