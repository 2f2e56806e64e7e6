#include <algorithm>
#include <map>

#include "base/progress.h"
#include "base/strings.h"
#include "check/check_parts.h"
#include "experiment/recompute.h"
#include "experiment/steps.h"
#include "experiment/stored.h"
#include "experiment/verbs.h"
#include "jobs/tune.h"
#include "jobs/verb.h"
#include "store/refresh.h"
#include "store/runs.h"

namespace fstore {

namespace {

using Key = std::pair<std::string, std::string>;  // a kind and a name

/// Something that the store says it has made, and what became of the claim.
struct Claim {
  Key key;
  std::function<Differences()> recompute;
  bool marked_stale = false;
  std::vector<Key> inputs;
  Differences differences;

  void examine() {
    Findings failures;
    failures.examine("", "", [&] { differences = recompute(); });
    for (const Damage& failure : failures.all()) {
      differences.push_back("cannot be recomputed: " + failure.problem);
    }
  }
};

/// With the options of an experiment's step, if one made it, so that the file is held to its word.
/// A search is not repeated: its run has the options that it found.
Differences recompute_run(const Job& job, const Key& key, const std::string& recorded,
                          const std::string& requested) {
  const auto& [kind, name] = key;
  Options options(string_map_from_json(recorded));
  if (kind == analysis_kind.noun) return recompute_analysis(job, name, options);
  if (!requested.empty()) {
    const Options asked(string_map_from_json(requested));
    if (!asked.flag(option::tune)) options = asked;
  }
  if (kind == feature_set_kind.noun) return recompute_feature_set(job, name, options);
  if (kind == model_kind.noun) return recompute_model(job, name, options);
  fail("this fstore knows no run of that kind");
}

std::vector<Claim> claims_of_runs(const Job& job) {
  std::vector<Claim> claims;
  Query runs = job.db().query(
      "SELECT kind, name, options, request, stale OR kind = 'model' AND name IN "
      "  (SELECT model FROM metrics WHERE stale) "
      "FROM runs LEFT JOIN experiment_runs ON run_id = id ORDER BY kind, id");
  while (runs.next()) {
    const Key key(runs.text(0), runs.text(1));
    claims.push_back(
        {key,
         [&job, key, recorded = std::string(runs.text(2)), requested = std::string(runs.text(3))] {
           return recompute_run(job, key, recorded, requested);
         },
         runs.integer(4) != 0 ||
             (key.first == model_kind.noun && is_stale(job.db(), model_kind, key.second))});
  }
  return claims;
}

std::vector<Claim> examine_experiments(const Job& job) {
  std::vector<Claim> claims;
  for (Query all = job.db().query("SELECT name FROM experiments ORDER BY name"); all.next();) {
    claims.push_back({{"experiment", std::string(all.text(0))}});
  }
  for (Claim& claim : claims) {
    claim.recompute = [&] {
      const Experiment experiment = load_experiment(job.db(), claim.key.second);
      for (const Step& step : experiment.steps) {
        claim.inputs.emplace_back((step.kind->makes ? *step.kind->makes : model_kind).noun,
                                  step.name);
      }
      return recompute_experiment(job, experiment);
    };
    claim.examine();
  }
  return claims;
}

/// Experiments are examined first, while the store still holds what they read, and listed last.
std::vector<Claim> examine_all(const Job& job) {
  std::vector<Claim> claims = claims_of_runs(job);
  std::vector<Claim> experiments = examine_experiments(job);
  std::map<Key, bool> failed;  // and whether its data has changed
  Progress progress("verifying", claims.size());
  for (Claim& claim : claims) {
    claim.examine();
    if (!claim.differences.empty()) failed[claim.key] = claim.marked_stale;
    progress.advance();
  }
  for (Claim& experiment : experiments) {
    std::vector<std::string> names;
    for (const Key& input : experiment.inputs) {
      if (!failed.contains(input)) continue;
      names.push_back(input.second);
      experiment.marked_stale |= failed[input];
    }
    if (!names.empty()) experiment.differences.push_back("it rests on " + some_of(names));
    claims.push_back(std::move(experiment));
  }
  return claims;
}

void note_other_versions(const Job& job) {
  const auto others = job.db().text("SELECT min(versions) FROM runs WHERE versions <> ?",
                                    current_versions(job.db()));
  if (others) {
    job.note(fmt::format("some of it was made with {}, and this is {}", *others,
                         current_versions(job.db())));
  }
}

bool is_exported_model(Database db) {
  return !db.integer("SELECT 1 FROM documents") &&
         db.integer("SELECT 1 FROM runs WHERE data_digest = ''");
}

void verify(Job& job) {
  job.store.copy_as_found();
  Findings schema;
  disarm_schema(job.db(), schema);
  if (schema.all().empty()) check_schema(job.db(), schema);
  const bool can_recompute = schema.all().empty();
  if (can_recompute && is_exported_model(job.db())) {
    fail(
        "{}: an exported model, without the documents that it could be made again from; "
        "fstore check tests it for damage",
        job.store.path());
  }
  if (can_recompute) refresh(job.db());
  const std::vector<Damage> damage = can_recompute ? find_damage(job.store) : schema.all();

  Job quiet = job;
  quiet.note = [](const std::string&) {};
  if (can_recompute) note_other_versions(job);
  const std::vector<Claim> claims = can_recompute ? examine_all(quiet) : std::vector<Claim>();

  std::vector<std::string> failed;
  job.rows.begin({"kind", "name", "status", "detail"});
  for (const Damage& fault : damage) {
    job.rows.add({"store", fault.part, "damaged", fault.problem});
    failed.push_back(fault.part);
  }
  for (const Claim& claim : claims) {
    const bool holds = claim.differences.empty();
    const std::string status = holds ? "ok" : claim.marked_stale ? "data changed" : "differs";
    job.rows.add({claim.key.first, claim.key.second, status,
                  claim.marked_stale && !holds ? "what it was made from has changed since"
                                               : join(claim.differences, "; ")});
    if (!holds) failed.push_back(fmt::format("{} '{}'", claim.key.first, claim.key.second));
  }
  job.found_fault = !failed.empty();
  job.note(job.found_fault
               ? fmt::format("{} does not verify: {}", job.store.path(), some_of(failed))
               : fmt::format("verified {}", counted(claims.size(), "result")));
}

}  // namespace

Verb verify_verb() {
  return {"verify",
          "Recompute every analysis, feature set, model and experiment, and name what differs",
          "fstore verify r.db",
          {},
          {},
          verify,
          Access::as_found};
}

}  // namespace fstore
