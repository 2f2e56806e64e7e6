#pragma once

#include "api/experiment/experiment.h"

namespace fstore {

/// `name` is a .toml file, or an experiment that the store holds. `settings` override parameters.
Experiment find_experiment(Store& store, const std::string& name, const StringMap& settings = {});

/// Runs and commits each step whose result is not in the store, then returns every result table.
std::vector<Table> run_experiment(Store& store, const Experiment& experiment);

}  // namespace fstore
