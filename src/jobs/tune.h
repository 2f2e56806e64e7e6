#pragma once

#include <string>

#include "jobs/verb.h"

namespace fstore {

namespace option {
constexpr Flag tune{"tune", "", "Search for better options, on the training split alone"};
constexpr Flag budget{"budget", "N", "With --tune, the most candidates to try", "16"};
}  // namespace option

struct Tuning {
  Options options;     // the job's, with what the search added
  std::string search;  // JSON array: each candidate's change and figures
};

/// Tries one change to the recipe after another, and keeps those that do better on held-out folds.
/// What the user has set stays as it is.
Tuning tune(const Job& job);

}  // namespace fstore
