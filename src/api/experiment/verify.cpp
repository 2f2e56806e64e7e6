#include <algorithm>
#include <map>

#include "api/check/check_parts.h"
#include "api/experiment/recompute.h"
#include "api/experiment/steps.h"
#include "api/experiment/stored.h"
#include "api/experiment/verify.h"
#include "api/refit_options.h"
#include "base/monitor.h"
#include "base/strings.h"
#include "base/version.h"
#include "store/documents.h"
#include "store/evaluations.h"
#include "store/refresh.h"
#include "store/runs.h"
#include "store/slices.h"
#include "store/unlabelled_inputs.h"
#include "store/upgrade.h"

namespace fstore {

namespace {

using Key = std::pair<std::string, std::string>;  // a kind and a name

/// A stored result, and the outcome of recomputing it.
struct Claim {
  Key key;
  std::function<Differences()> recompute;
  bool marked_stale = false;
  std::vector<Key> inputs;
  Differences differences;
  std::string earlier_version;  // the older fstore that fitted this model or one it depends on

  void examine() {
    Findings failures;
    failures.examine("", "", [&] { differences = recompute(); });
    for (const Damage& failure : failures.all()) {
      differences.push_back("cannot be recomputed: " + failure.problem);
    }
  }
};

/// If an experiment made the run, uses the step's options, so that the experiment file is verified
/// too. A hyperparameter search is not repeated: the run records the best options found.
Differences recompute_run(Store& store, const Run& run, const std::optional<Request>& request) {
  const NamedKind& kind = named_kind(run.kind);
  if (kind == analysis_kind) return recompute_analysis(store, run, run.options);
  const StringMap options = with_present_names(
      store.db(), run,
      request && !request->options.contains("tune") ? request->options : run.options);
  return (kind == model_kind ? recompute_model : recompute_feature_set)(store, run, options);
}

/// The version of fstore that fitted a model, if that is older than this one. Analyses and feature
/// sets come out the same in every version.
std::string earlier_version_of(const Run& run) {
  if (run.kind != model_kind.noun) return "";
  const auto numbers = [](std::string_view version) {
    std::vector<int> parts;
    for (const std::string_view part : split(version, ".")) {
      parts.push_back(number_in<int>(part).value_or(0));
    }
    return parts;
  };
  const std::string version = string_map_from_json(run.versions)["fstore"];
  return numbers(version) < numbers(fstore_version) ? version : "";
}

std::vector<Claim> claims_of_runs(Store& store) {
  Connection& db = store.db();
  std::vector<Claim> claims;
  for (const Run& run : all_runs(db)) {
    const bool stale_model =
        run.kind == model_kind.noun &&
        (figures_are_stale(db, run.name) == true || is_stale(db, model_kind, run.name));
    claims.push_back({{run.kind, run.name},
                      [&store, run, request = request_for(db, run.kind, run.name)] {
                        return recompute_run(store, run, request);
                      },
                      run.stale || stale_model});
    claims.back().earlier_version = earlier_version_of(run);
  }
  return claims;
}

std::vector<Claim> examine_experiments(Store& store) {
  std::vector<Claim> claims;
  for (const std::string& name : experiment_names(store.db()))
    claims.push_back({{"experiment", name}});
  for (Claim& claim : claims) {
    claim.recompute = [&] {
      const Experiment experiment = load_experiment(store.db(), claim.key.second);
      for (const Step& step : experiment.steps) {
        claim.inputs.emplace_back((step.kind->makes ? *step.kind->makes : model_kind).noun,
                                  step.name);
      }
      return recompute_experiment(store, experiment);
    };
    claim.examine();
  }
  return claims;
}

/// Empty unless the run learnt from unlabelled texts.
std::string unlabelled_digest(Connection& db, const Key& key) {
  const std::optional<Run> run = find_run(db, key.first, key.second);
  for (const RunInput& input : run ? inputs_of(db, *run) : std::vector<RunInput>()) {
    if (input.kind == unlabelled_input_kind) return input.name;
  }
  return "";
}

/// Experiments are examined first, before recomputing overwrites their inputs, but are listed last.
std::vector<Claim> examine_all(Store& store) {
  std::vector<Claim> claims = claims_of_runs(store);
  std::vector<Claim> experiments = examine_experiments(store);
  std::map<Key, Claim> failed;
  Progress progress("verifying", claims.size());
  for (Claim& claim : claims) {
    const std::string unlabelled = unlabelled_digest(store.db(), claim.key);
    claim.examine();
    claim.marked_stale |= unlabelled != unlabelled_digest(store.db(), claim.key);
    if (!claim.differences.empty()) failed[claim.key] = claim;
    progress.advance();
  }
  for (Claim& experiment : experiments) {
    std::vector<std::string> names;
    bool only_by_version = experiment.differences.empty();
    for (const Key& input : experiment.inputs) {
      if (!failed.contains(input)) continue;
      names.push_back(input.second);
      experiment.marked_stale |= failed[input].marked_stale;
      experiment.earlier_version = failed[input].earlier_version;
      only_by_version = only_by_version && !experiment.earlier_version.empty();
    }
    if (!only_by_version) experiment.earlier_version.clear();
    if (!names.empty()) experiment.differences.push_back("it depends on " + some_of(names));
    claims.push_back(std::move(experiment));
  }
  return claims;
}

void check_runs(Connection& db, const std::string& path) {
  const std::vector<Run> runs = all_runs(db);
  if (all_document_ids(db).empty() && std::ranges::count(runs, "", &Run::data_digest) != 0) {
    fail(
        "{}: an exported model, without the documents that it could be made again from; fstore "
        "check tests it for damage",
        path);
  }
  const std::string versions = current_versions(db);
  const auto other =
      std::ranges::find_if(runs, [&](const Run& run) { return run.versions != versions; });
  if (other != runs.end())
    note("some of it was made with {}, and this is {}", other->versions, versions);
}

Verified verdict_on(const Claim& claim) {
  const auto& [kind, name] = claim.key;
  const std::string detail = join(claim.differences, "; ");
  if (claim.differences.empty()) return {kind, name, "ok", ""};
  if (claim.marked_stale) {
    return {kind, name, "data changed", "its inputs have changed since it was made"};
  }
  if (claim.earlier_version.empty()) return {kind, name, "differs", detail};
  return {kind, name, "earlier version",
          fmt::format("it was fitted by fstore {}, whose method differs from that of {}: {}",
                      claim.earlier_version, fstore_version, detail)};
}

}  // namespace

std::vector<Verified> verify(Store& store) {
  store.copy_as_found();
  upgrade_store(store.db());
  Findings schema;
  disarm_schema(store.db(), schema);
  if (schema.all().empty()) check_schema(store.db(), schema);
  std::vector<Damage> damage = schema.all();
  std::vector<Claim> claims;
  if (damage.empty()) {
    check_runs(store.db(), store.path());
    refresh(store.db());
    refresh_slices(store.db());
    damage = find_damage(store);
    redirect_notes([](const std::string&) {}, [&] { claims = examine_all(store); });
  }

  std::vector<Verified> results;
  results.reserve(damage.size() + claims.size());
  for (const Damage& fault : damage)
    results.push_back({"store", fault.part, "damaged", fault.problem});
  for (const Claim& claim : claims) results.push_back(verdict_on(claim));
  return results;
}

}  // namespace fstore
