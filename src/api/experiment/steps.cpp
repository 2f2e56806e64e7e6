#include "api/experiment/steps.h"

#include "api/experiment/stored.h"
#include "api/groups.h"
#include "base/version.h"
#include "store/evaluations.h"
#include "store/folds.h"
#include "store/indexing.h"

namespace fstore {

namespace {

FileReader files_of(const Experiment& experiment) {
  return [&](const std::string& name) { return experiment.files.at(name); };
}

/// A result that uses the user's own SQL could depend on any table, so it never counts as fresh.
bool is_fresh(Connection& db, const NamedKind& kind, const std::string& name) {
  const Run run = run_of(db, kind, name);
  return !is_stale(db, kind, name) &&
         string_map_from_json(run.versions)["fstore"] == fstore_version &&
         std::ranges::count(inputs_of(db, run), "view", &RunInput::kind) == 0 &&
         (kind != model_kind || figures_are_stale(db, name, "test") != true);
}

void require_own(Connection& db, const Experiment& experiment, const NamedKind& kind,
                 const std::string& name) {
  const std::optional<Request> request = request_for(db, kind.noun, name);
  if (request && request->experiment == experiment.name) return;
  fail(
      "this would replace the {} '{}', which the experiment did not make; remove that, or use "
      "another name",
      kind.noun, name);
}

/// An analysis is immutable, so changing its settings means deleting it and its feature sets.
void remove_analysis(Connection& db, const Experiment& experiment, const std::string& name) {
  mark_stale(db, analysis_kind.noun, name);
  for (const std::string& set : feature_sets_of(db, name)) {
    require_own(db, experiment, feature_set_kind, set);
    delete_with_run(db, feature_set_kind, set);
  }
  delete_with_run(db, analysis_kind, name);
}

}  // namespace

bool is_made_as_asked(Connection& db, const Experiment& experiment, const Step& step) {
  const NamedKind& kind = *step.kind->makes;
  if (!find_id(db, kind, step.name)) return false;
  if (const auto* asked = std::get_if<AnalysisOptions>(&step.options))
    return asked->describes(load_analysis(db, step.name).analysis, files_of(experiment));
  const std::optional<Request> request = request_for(db, kind.noun, step.name);
  return request && request->options == step.request;
}

bool take_step(Store& store, const Experiment& experiment, const Step& step) {
  Connection& db = store.db();
  if (const auto* scoring = std::get_if<EvaluateOptions>(&step.options)) {
    if (scoring->group) {
      evaluate_groups(store, *scoring);
      return true;
    }
    const std::string split = scoring->stored_split();
    if (!scoring->slice.any() && figures_are_stale(db, step.name, split) == false &&
        (!scoring->folds || stored_repeats(db, step.name, split) >= scoring->repeats))
      return false;
    evaluate(store, *scoring);
    return true;
  }
  const NamedKind& kind = *step.kind->makes;
  if (is_made_as_asked(db, experiment, step)) {
    if (kind == analysis_kind || is_fresh(db, kind, step.name)) return false;
  } else if (find_id(db, kind, step.name)) {
    require_own(db, experiment, kind, step.name);
    if (kind == analysis_kind) remove_analysis(db, experiment, step.name);
    if (kind == model_kind) delete_with_run(db, kind, step.name);
  }

  if (const auto* analysis = std::get_if<AnalysisOptions>(&step.options))
    add_analysis(db, step.name, *analysis, files_of(experiment));
  if (const auto* selection = std::get_if<SelectOptions>(&step.options))
    select_features(store, step.name, *selection);
  if (const auto* training = std::get_if<TrainOptions>(&step.options)) train(store, *training);
  save_request(db, run_of(db, kind, step.name), {experiment.name, step.request});
  return true;
}

}  // namespace fstore
