#pragma once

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

}  // namespace fstore
