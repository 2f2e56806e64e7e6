#pragma once

#include "api/audit/audit.h"
#include "api/evaluate.h"
#include "api/select.h"
#include "audit/copies.h"

namespace fstore {

/// State shared by the kinds of audit in one run.
struct Auditor {
  Store& store;
  const AuditOptions& options;
  std::size_t wanted;

  // Computed on first use.
  std::optional<std::vector<Copy>> copies;
  std::shared_ptr<Model> model;
  Assign assign = Assign::fitted;
};

// Each returns at least its top `wanted` findings, and throws if the store has too little data.
Audit audit_training_labels(Auditor& auditor);
Audit audit_test_labels(Auditor& auditor);
Audit audit_copies(Auditor& auditor);
Audit audit_giveaways(Auditor& auditor);
Audit audit_unlabelled(Auditor& auditor);

}  // namespace fstore
