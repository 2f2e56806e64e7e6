#pragma once

#include "api/audit/audit.h"
#include "api/evaluate.h"
#include "api/select.h"
#include "audit/copies.h"

namespace fstore {

/// What the kinds of one audit share.
struct Auditor {
  Store& store;
  const AuditOptions& options;
  std::size_t wanted;

  // These are made by the first kind that needs them.
  std::optional<std::vector<Copy>> copies;
  std::shared_ptr<Model> model;
  Assign assign = Assign::fitted;
};

// Each gives at least its first `wanted` findings, and throws if the store has too little to go on.
Audit audit_training_labels(Auditor& auditor);
Audit audit_test_labels(Auditor& auditor);
Audit audit_copies(Auditor& auditor);
Audit audit_giveaways(Auditor& auditor);
Audit audit_unlabelled(Auditor& auditor);

}  // namespace fstore
