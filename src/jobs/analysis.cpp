#include "jobs/analysis.h"

#include "base/strings.h"
#include "jobs/verb.h"
#include "store/indexing.h"
#include "store/runs.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

void make_analysis(Job& job) {
  const StoredAnalysis made =
      ensure_analysis(job.db(), job.arguments[0], Analysis::from_options(job.options), job.options);
  const auto stems =
      job.db().integer("SELECT count(*) FROM analysis_stems WHERE analysis_id = ?", made.id);
  job.rows.begin({"analysis", "stems"});
  job.rows.add({made.name, stems.value_or(0)});
}

}  // namespace

StoredAnalysis ensure_analysis(Database db, const std::string& name, const Analysis& analysis,
                               const Options& options) {
  if (db.integer("SELECT 1 FROM analyses WHERE name = ?", name)) {
    StoredAnalysis stored = load_analysis(db, name);
    if (stored.analysis == analysis) return stored;
    fail(
        "the analysis '{}' has other settings, and an analysis never changes; make a new one with "
        "fstore analysis DB NAME",
        name);
  }
  const Run run(analysis_kind, name);
  db.run("INSERT INTO analyses (name, ngrams, sorted, settings) VALUES (?, ?, ?, ?)", name,
         analysis.ngrams, analysis.sorted, analysis.settings());
  StoredAnalysis stored{db.last_id(), name, analysis};
  index_documents(db, stored, ids_from(db.query("SELECT id FROM documents ORDER BY id")));
  run.record(db, analysis_options(), options.completed(analysis_options()), texts_digest(db), {});
  return stored;
}

Verb analysis_verb() {
  return {"analysis",
          "Add another way of cutting the texts into terms",
          "fstore analysis news.db paper --tokens letters --stemmer porter --stopwords english",
          {{"NAME", "The new analysis's name"}},
          analysis_options(),
          make_analysis,
          Access::long_write};
}

}  // namespace fstore
