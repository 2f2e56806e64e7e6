#pragma once

#include "drift/drift.h"
#include "store/connection.h"

// The tables `drift_runs`, `drift_run_shares`, `drift_run_groups` and `drift_run_texts`.

namespace fstore {

/// A text of a group, as it is stored.
struct GroupMember {
  std::string key;
  std::optional<std::int64_t> document_id;
  std::uint64_t copy_hash;
  std::optional<std::string> example;  // the start of the text, for the most typical members
};

struct DriftCheck : Drift {
  std::string model;
  std::string source;
  std::vector<std::vector<GroupMember>> members;  // of each group, in the order of its rows
};

/// Adds the check to the history, and deletes the groups of the model's earlier checks.
void save_drift_check(Connection& db, const DriftCheck& check);
void delete_drift_checks(Connection& db, std::string_view model);

/// The check's figures, named as in the view `drift_checks`.
Table drift_figures(const DriftCheck& check);

}  // namespace fstore
