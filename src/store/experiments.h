#pragma once

#include <set>

#include "render/figure.h"
#include "store/runs.h"

// The tables `experiments`, `experiment_steps`, `experiment_tables` and `experiment_runs`.

namespace fstore {

struct StoredExperiment {
  std::string name;
  std::string title;
  std::string description;
  std::string source;  // the TOML
  StringMap settings;  // the user's overrides of the file's parameters
  StringMap files;     // the content of each file that it names
};

/// A query whose rows are kept as a result.
struct ResultTable {
  std::string place;
  std::string name;
  std::string title;
  std::string note;
  std::string query;
  std::optional<Figure> figure;
  bool printed = true;
};

/// Throws if there is no such experiment.
StoredExperiment stored_experiment(Connection& db, const std::string& name);

/// Replaces any experiment of that name, and deletes its steps and results.
void replace_experiment(Connection& db, const StoredExperiment& experiment);
void insert_step(Connection& db, std::string_view experiment, std::size_t position,
                 std::string_view verb, std::string_view name, std::string_view tag,
                 std::string_view grid);
void insert_result(Connection& db, std::string_view experiment, std::size_t position,
                   const ResultTable& table, const Table& result);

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
