#pragma once

#include "api/experiment/experiment.h"

namespace fstore {

/// Whether the stored analysis, feature set or model with the step's name was made with the step's
/// options. Later changes to the data are ignored.
bool is_made_as_asked(Connection& db, const Experiment& experiment, const Step& step);

/// Runs the step and returns true, unless the store has its result for the same options and data.
/// Throws rather than replace something that the experiment did not make.
bool take_step(Store& store, const Experiment& experiment, const Step& step);

}  // namespace fstore
