#pragma once

#include <string>
#include <vector>

#include "features/blocks.h"
#include "store/runs.h"
#include "text/dataset.h"

// The tables `feature_sets`, `feature_terms` and `feature_ranks`.

namespace fstore {

struct RankedTerm : SelectedTerm {
  std::optional<double> score;
  std::int64_t rank = 0;  // within its category, if it has one
  std::int64_t documents = 0;
  std::int64_t feature_id = 0;  // set once the term is stored
  Row more;                     // any extra columns that the ranking query returned
};

struct FeatureSet {
  StoredAnalysis analysis;
  std::vector<RankedTerm> terms;
  std::vector<RunInput> inputs;  // what the set was selected from; empty if loaded from the store

  /// The number of features. A term selected for several categories counts once.
  std::size_t columns() const;

  Block block() const;
};

FeatureSet load_feature_set(Connection& db, const std::string& name);

/// Replaces any set of the same name. The terms' document counts are taken from `training`.
void save_feature_set(Connection& db, const std::string& name, const FeatureSet& set,
                      Dataset& training);

std::vector<std::string> feature_sets_of(Connection& db, std::string_view analysis);

void delete_features(Connection& db, const std::string& name, std::span<const std::int64_t> ids);

}  // namespace fstore
