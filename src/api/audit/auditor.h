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

/// Returns the stored model if it is up to date and was fitted on the training split only.
/// Otherwise fits a new model with the stored recipe, or with the default recipe if none is stored.
const Model& model_for(Auditor& auditor);

// Each returns at least its top `wanted` findings, and throws if the store has too little data.
Audit audit_training_labels(Auditor& auditor);
Audit audit_test_labels(Auditor& auditor);
Audit audit_copies(Auditor& auditor);
Audit audit_giveaways(Auditor& auditor);
Audit audit_unlabelled(Auditor& auditor);

/// Records the first `count` findings of `audit_unlabelled` as offered for labelling.
void record_batch(Connection& db, const Audit& audit, std::size_t count);

}  // namespace fstore
