#pragma once

#include "store/runs.h"
#include "store/store.h"

namespace fstore {

struct RetrainOptions {
  std::optional<std::string> model;

  OptionList options();
};

/// Refits stale feature sets and models with their original options. If `options.model` is set,
/// only that model is refitted, stale or not, after any stale feature sets that it uses. Returns
/// what was refitted, in order.
std::vector<RunInput> retrain(Store& store, const RetrainOptions& options = {});

}  // namespace fstore
