#pragma once

#include <set>

#include "api/experiment/experiment.h"

// An experiment in the tables of a store.

namespace fstore {

/// Reads a TOML file and the files that it names: from its own folder, or from the current one if
/// the name is among the settings.
Experiment read_experiment(const std::string& path, const StringMap& settings);

/// The stored experiment, with these settings over those that it last ran with. It may be a
/// stranger's, so the only files read are those that `settings` name.
Experiment load_experiment(Connection& db, const std::string& name, const StringMap& settings = {});

/// Stores it, with no results, in place of any of that name. Throws if a table's query is unsound.
void save_experiment(Connection& db, const Experiment& experiment);

/// Runs its queries, and stores and returns their rows.
std::vector<Table> save_results(Connection& db, const Experiment& experiment);

/// What a step asked for, when it made a run.
struct Request {
  std::string experiment;
  StringMap options;
};

void save_request(Connection& db, const Run& run, const Request& request);

/// None unless an experiment made it.
std::optional<Request> request_for(Connection& db, std::string_view kind, std::string_view name);

std::vector<std::string> experiment_names(Connection& db);
std::vector<std::string> experiments_using(Connection& db, const NamedKind& kind,
                                           std::string_view name);
bool has_results(Connection& db, std::string_view experiment);

/// Returns the runs that it made, which stay. Throws if there is no such experiment.
std::vector<Run> delete_experiment(Connection& db, const std::string& name);

/// Deletes the results of each experiment that has such a text among them, and returns their names.
std::set<std::string> delete_results_if(Connection& db,
                                        const std::function<bool(std::string_view)>& matches);

}  // namespace fstore
