#pragma once

#include "model/evaluation.h"
#include "store/store.h"

namespace fstore {

struct RetrainOptions {
  std::optional<std::string> model;

  OptionList options();
};

struct Refitted {
  std::string kind;
  std::string name;
  std::optional<Evaluation> test;  // a model's metrics on the test split
};

/// Refits stale feature sets and models with their original options. If `options.model` is set,
/// only that model is refitted, stale or not, after any stale feature sets that it uses. Returns
/// what was refitted, in order.
std::vector<Refitted> retrain(Store& store, const RetrainOptions& options = {});

}  // namespace fstore
