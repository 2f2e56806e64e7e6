#pragma once

#include <string>
#include <vector>

#include "api/experiment/experiment.h"

// Each of these makes something again, in its place, and says how the stored one differed. So the
// store must be a private copy. They throw if it cannot be made at all.

namespace fstore {

using Differences = std::vector<std::string>;

/// Its stems and packed rows are for `find_damage`; this looks at what its run claims.
Differences recompute_analysis(Store& store, const Run& run, const StringMap& options);

Differences recompute_feature_set(Store& store, const Run& run, const StringMap& options);

/// With its weights, its predictions and each of its evaluations.
Differences recompute_model(Store& store, const Run& run, const StringMap& options);

/// Its grid and its tables, from the feature sets and models as they are stored.
Differences recompute_experiment(Store& store, const Experiment& experiment);

}  // namespace fstore
