#pragma once

#include "api/experiment/experiment.h"

namespace fstore {

/// Whether the store's analysis, feature set or model of the step's name was made as the step asks,
/// whatever has happened to the data since.
bool is_made_as_asked(Connection& db, const Experiment& experiment, const Step& step);

/// Does the step, unless the store has its result for the same options and data. Says whether it
/// did. Throws rather than replace something that the experiment did not make.
bool take_step(Store& store, const Experiment& experiment, const Step& step);

}  // namespace fstore
