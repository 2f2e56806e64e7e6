#pragma once

#include <set>

#include "api/experiment/experiment.h"

// Saving and loading experiments.

namespace fstore {

/// Reads a TOML file and the files that it names. Their paths are relative to the TOML file's
/// folder, or to the current folder if they come from `settings`.
Experiment read_experiment(const std::string& path, const StringMap& settings);

/// Loads an experiment, with `settings` overriding the settings of its last run. The store may be
/// untrusted, so only files named in `settings` are read from disk.
Experiment load_experiment(Connection& db, const std::string& name, const StringMap& settings = {});

/// Saves the experiment without results, replacing any of that name. Throws on an invalid query.
void save_experiment(Connection& db, const Experiment& experiment);

/// Runs the experiment's queries, and stores and returns their rows.
std::vector<Table> save_results(Connection& db, const Experiment& experiment);

/// The experiment and the step options that produced a run.
struct Request {
  std::string experiment;
  StringMap options;
};

void save_request(Connection& db, const Run& run, const Request& request);

/// Empty unless an experiment made the named object.
std::optional<Request> request_for(Connection& db, std::string_view kind, std::string_view name);

std::vector<std::string> experiment_names(Connection& db);
std::vector<std::string> experiments_using(Connection& db, const NamedKind& kind,
                                           std::string_view name);
bool has_results(Connection& db, std::string_view experiment);

/// Returns the experiment's runs, which are not deleted. Throws if there is no such experiment.
std::vector<Run> delete_experiment(Connection& db, const std::string& name);

/// Deletes the results of each experiment that has a matching text cell. Returns their names.
std::set<std::string> delete_results_if(Connection& db,
                                        const std::function<bool(std::string_view)>& matches);

}  // namespace fstore
