#pragma once

#include "store/runs.h"
#include "store/store.h"

namespace fstore {

struct RetrainOptions {
  std::optional<std::string> model;

  OptionList options();
};

/// Makes stale feature sets and models again, with the options that made them. A model that is
/// named is made again even if it is not stale, after its stale feature sets, and no other is.
/// Returns what was made, in order.
std::vector<RunInput> retrain(Store& store, const RetrainOptions& options = {});

}  // namespace fstore
