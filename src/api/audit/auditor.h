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
  std::vector<Copy> copies;
  std::vector<Side> sides;  // those that `copies` was found with
  std::shared_ptr<Model> model;
  Assign assign = Assign::fitted;
};

/// Returns the stored model if it is up to date and was fitted on the training split only.
/// Otherwise fits a new model with the stored recipe, or with the default recipe if none is stored.
const Model& model_for(Auditor& auditor);

/// The near-copies among documents, of which those with the ascending ids `for_test` are held out.
/// Asking the same again does not repeat the search.
const std::vector<Copy>& copies_among(Auditor& auditor, Dataset& documents,
                                      const std::vector<std::int64_t>& for_test);

// Each returns at least its top `wanted` findings, and throws if the store has too little data.
Audit audit_training_labels(Auditor& auditor);
Audit audit_test_labels(Auditor& auditor);
Audit audit_copies(Auditor& auditor);
Audit audit_giveaways(Auditor& auditor);
Audit audit_unlabelled(Auditor& auditor);

/// Records the first `count` findings of `audit_unlabelled` as offered for labelling.
void record_batch(Connection& db, const Audit& audit, std::size_t count);

}  // namespace fstore
