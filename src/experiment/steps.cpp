#include "experiment/steps.h"

#include "base/version.h"
#include "jobs/analysis.h"
#include "jobs/evaluation.h"
#include "jobs/verb.h"
#include "store/runs.h"

namespace fstore {

namespace {

std::string request_of(const Step& step) { return to_json(step.options.given()); }

bool exists(Database db, const NamedKind& kind, const std::string& name) {
  return db.integer(fmt::format("SELECT 1 FROM {} WHERE name = ?", kind.table), name).has_value();
}

Analysis analysis_of(const Experiment& experiment, const Step& step) {
  return Analysis::from_options(step.options,
                                [&](const std::string& name) { return experiment.files.at(name); });
}

/// What was made from the user's own SQL may have changed with any table, so it never is.
bool is_fresh(Database db, const Step& step) {
  return db
      .integer(
          "SELECT 1 FROM runs WHERE kind = ? AND name = ? AND NOT stale "
          "AND versions ->> 'fstore' = ? "
          "AND NOT EXISTS (SELECT 1 FROM run_inputs WHERE run_id = id AND kind = 'view')",
          step.kind->makes->noun, step.name, fstore_version)
      .has_value();
}

void require_own(Database db, const Experiment& experiment, const NamedKind& kind,
                 const std::string& name) {
  const auto maker = db.text(
      "SELECT experiment FROM runs JOIN experiment_runs ON run_id = id WHERE kind = ? AND name = ?",
      kind.noun, name);
  if (maker != experiment.name) {
    fail(
        "this would replace the {} '{}', which the experiment did not make; "
        "remove that, or use another name",
        kind.noun, name);
  }
}

/// An analysis never changes, so one with other settings goes, and its feature sets with it.
void remove_analysis(Database db, const Experiment& experiment, const std::string& name) {
  const std::int64_t id = id_of(db, analysis_kind, name);
  for (Query sets = db.query("SELECT name FROM feature_sets WHERE analysis_id = ?", id);
       sets.next();) {
    require_own(db, experiment, feature_set_kind, std::string(sets.text(0)));
  }
  mark_stale(db, {analysis_kind.noun, name});
  db.run(
      "DELETE FROM runs WHERE kind = ? AND name IN "
      "(SELECT name FROM feature_sets WHERE analysis_id = ?)",
      feature_set_kind.noun, id);
  db.run("DELETE FROM feature_sets WHERE analysis_id = ?", id);
  db.run("DELETE FROM runs WHERE kind = ? AND name = ?", analysis_kind.noun, name);
  db.run("DELETE FROM analyses WHERE id = ?", id);
}

bool evaluate_unless_done(const Job& job, const Step& step) {
  const std::string split = step.options.has(option::folds)
                                ? "cv" + step.options.text(option::folds)
                                : split_to_evaluate(step.options);
  if (job.db().integer("SELECT stale FROM metrics WHERE model = ? AND split = ?", step.name,
                       split) == 0) {
    return false;
  }
  run_quietly(job, step.kind->verb, step.name, step.options);
  return true;
}

}  // namespace

bool is_made_as_asked(Database db, const Experiment& experiment, const Step& step) {
  const NamedKind& kind = *step.kind->makes;
  if (!exists(db, kind, step.name)) return false;
  if (kind.noun == analysis_kind.noun) {
    return load_analysis(db, step.name).analysis == analysis_of(experiment, step);
  }
  return db.text(
             "SELECT request FROM runs JOIN experiment_runs ON run_id = id "
             "WHERE kind = ? AND name = ?",
             kind.noun, step.name) == request_of(step);
}

void run_quietly(const Job& job, const Verb& verb, const std::string& name,
                 const Options& options) {
  Table dropped;
  Job inner{job.store, {}, options, dropped, job.note};
  if (!verb.arguments.empty()) inner.arguments.push_back(name);
  verb.run(inner);
}

bool take_step(const Job& job, const Experiment& experiment, const Step& step) {
  if (step.kind->makes == nullptr) return evaluate_unless_done(job, step);
  const Database db = job.db();
  const NamedKind& kind = *step.kind->makes;
  const bool is_analysis = kind.noun == analysis_kind.noun;
  if (is_made_as_asked(db, experiment, step)) {
    const bool has_stale_figures =
        kind.noun == model_kind.noun &&
        db.integer("SELECT 1 FROM metrics WHERE model = ? AND split = 'test' AND stale", step.name);
    if (is_analysis || (is_fresh(db, step) && !has_stale_figures)) return false;
  } else if (exists(db, kind, step.name)) {
    require_own(db, experiment, kind, step.name);
    if (is_analysis) remove_analysis(db, experiment, step.name);
  }

  if (is_analysis) {
    ensure_analysis(db, step.name, analysis_of(experiment, step), step.options);
  } else {
    run_quietly(job, step.kind->verb, step.name, step.options);
  }
  db.run("INSERT INTO experiment_runs SELECT id, ?, ? FROM runs WHERE kind = ? AND name = ?",
         experiment.name, request_of(step), kind.noun, step.name);
  return true;
}

}  // namespace fstore
