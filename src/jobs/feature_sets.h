#pragma once

#include <string>
#include <vector>

#include "jobs/ranking.h"
#include "jobs/verb.h"
#include "store/runs.h"

namespace fstore {

namespace option {
constexpr Flag union_of{"union", "A,B", "Instead of ranking, join these feature sets"};
constexpr Flag terms_query{"query", "SQL",
                           "Instead of ranking, take the terms that a SELECT gives; it may also "
                           "give category, field and score"};
constexpr Flag headlines{"headlines", "", "Add every word of the titles as a column of its own"};
}  // namespace option

const FlagList& selection_options();

struct FeatureSet {
  StoredAnalysis analysis;
  std::vector<RankedTerm> terms;
  std::vector<RunInput> inputs;  // that it was chosen from; empty if it was read from the store

  /// A term that serves several categories is one column.
  std::size_t columns() const;
};

/// Chooses terms from the session's training documents, as `fstore select` does.
FeatureSet choose_feature_set(Session& session, const Options& options);

/// The stored set. While other documents stand in for the training split, it is chosen anew.
FeatureSet load_feature_set(Session& session, const std::string& name);

/// Stores the set in place of any of that name.
void save_feature_set(Session& session, const std::string& name, const FeatureSet& set);

}  // namespace fstore
