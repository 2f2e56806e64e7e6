#pragma once

#include <string>
#include <vector>

#include "api/experiment/experiment.h"

// Each function recomputes a stored result and reports the differences, or throws if it cannot. The
// stored result is overwritten, so the store must be a private copy.

namespace fstore {

using Differences = std::vector<std::string>;

/// Checks only the run's record. `find_damage` checks the stems and packed rows.
Differences recompute_analysis(Store& store, const Run& run, const StringMap& options);

Differences recompute_feature_set(Store& store, const Run& run, const StringMap& options);

/// Covers the model's weights, its predictions and each of its evaluations.
Differences recompute_model(Store& store, const Run& run, const StringMap& options);

/// Recomputes the grid and the result tables from the stored feature sets and models.
Differences recompute_experiment(Store& store, const Experiment& experiment);

}  // namespace fstore
