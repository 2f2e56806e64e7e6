#include "experiment/recompute.h"

#include <algorithm>

#include "base/strings.h"
#include "experiment/differences.h"
#include "experiment/steps.h"
#include "experiment/stored.h"
#include "jobs/verb.h"
#include "store/indexing.h"
#include "store/runs.h"

namespace fstore {

namespace {

constexpr Aspect feature_set_aspects[] = {
    {"run",
     "SELECT data_digest, options, seed, command FROM runs "
     "WHERE kind = 'feature set' AND name = ?"},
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

Differences recompute_analysis(const Job& job, const std::string& name, const Options& options) {
  const Analysis stored = load_analysis(job.db(), name).analysis;
  Analysis asked = Analysis::from_options(options, [](const std::string&) { return ""; });
  // The stored list is all that there is of a file.
  if (is_stop_list_file(options.text(option::stopwords))) asked.stopwords = stored.stopwords;
  Differences differences;
  if (asked != stored) differences.emplace_back("its settings are not those of its run's options");
  if (job.db().text("SELECT data_digest FROM runs WHERE kind = ? AND name = ?", analysis_kind.noun,
                    name) != digest_text(texts_digest(job.db()))) {
    differences.emplace_back("run: data_digest is not that of the texts");
  }
  return differences;
}

Differences recompute_feature_set(const Job& job, const std::string& name, const Options& options) {
  const Snapshot stored(job.db(), feature_set_aspects, name);
  run_quietly(job, select_verb(), name, options);
  Differences differences;
  stored.compare(differences);
  return differences;
}

Differences recompute_experiment(const Job& job, const Experiment& experiment) {
  const Database db = job.db();
  const bool has_results =
      db.integer("SELECT 1 FROM experiment_tables WHERE experiment = ?", experiment.name)
          .has_value();
  if (!has_results && !experiment.tables.empty()) {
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
