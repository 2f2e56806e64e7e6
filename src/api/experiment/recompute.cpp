#include "api/experiment/recompute.h"

#include <algorithm>

#include "api/experiment/differences.h"
#include "api/experiment/steps.h"
#include "api/experiment/stored.h"
#include "base/strings.h"
#include "store/documents.h"
#include "store/runs.h"

namespace fstore {

namespace {

constexpr Aspect feature_set_aspects[] = {
    {"run", feature_set_run_sql},
    {"set", "SELECT analysis_id, shortest, longest FROM feature_sets WHERE name = ?"},
    {"features",
     "SELECT term, field, feature_id, length, documents, categories FROM feature_terms "
     "WHERE set_id = (SELECT id FROM feature_sets WHERE name = ?) ORDER BY term, field",
     1},
    {"ranking",
     "SELECT position, feature_id, category, rank, score FROM feature_ranks "
     "WHERE set_id = (SELECT id FROM feature_sets WHERE name = ?) ORDER BY position",
     1, tolerance::term_score}};

constexpr Aspect experiment_aspects[] = {
    {"heading", "SELECT title, description, files FROM experiments WHERE name = ?"},
    {"steps",
     "SELECT position, verb, name, tag, grid FROM experiment_steps WHERE experiment = ? "
     "ORDER BY position",
     1},
    {"tables",
     "SELECT name, position, title, note, query, columns, figure FROM experiment_tables "
     "WHERE experiment = ? ORDER BY position",
     1},
    {"results",
     "SELECT name AS \"table\", fullkey AS cell, cell.type, atom AS value "
     "FROM experiment_tables AS t, json_tree(t.rows) AS cell WHERE experiment = ? "
     "ORDER BY position, cell.id",
     2}};

}  // namespace

Differences recompute_analysis(Store& store, const Run& run, const StringMap& options) {
  const Analysis stored = load_analysis(store.db(), run.name).analysis;
  // The original stop-word file is not available, so use the stored list.
  const bool as_asked = parse_options<AnalysisOptions>(options).describes(
      stored, [&](const std::string&) { return stored.stopwords; });
  Differences differences;
  if (!as_asked) differences.emplace_back("its settings are not those of its run's options");
  if (run.data_digest != digest_text(texts_digest(store.db())))
    differences.emplace_back("run: data_digest is not that of the texts");
  return differences;
}

Differences recompute_feature_set(Store& store, const Run& run, const StringMap& options) {
  respell_run(store.db(), feature_set_kind, run,
              parse_options<SelectOptions>(run.options).options());
  const Snapshot stored(store.db(), feature_set_aspects, run.name);
  select_features(store, run.name, parse_options<SelectOptions>(options));
  Differences differences;
  stored.compare(differences);
  return differences;
}

Differences recompute_experiment(Store& store, const Experiment& experiment) {
  Connection& db = store.db();
  if (!has_results(db, experiment.name) && !experiment.tables.empty()) {
    return {"it has not run to its end; fstore run with its name resumes it"};
  }
  Differences differences;
  std::vector<std::string> others;
  for (const Step& step : experiment.steps) {
    if (step.kind->makes != nullptr && !is_made_as_asked(db, experiment, step)) {
      others.push_back(step.name);
    }
  }
  if (!others.empty())
    differences.push_back("missing, or not as its steps ask: " + some_of(others));
  const Snapshot stored(db, experiment_aspects, experiment.name);
  save_experiment(db, experiment);
  save_results(db, experiment);
  stored.compare(differences);
  return differences;
}

}  // namespace fstore
