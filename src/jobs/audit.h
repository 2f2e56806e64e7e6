#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audit/copies.h"
#include "audit/discriminative.h"
#include "jobs/verb.h"

namespace fstore {

/// A row of the table audit_findings.
struct AuditFinding {
  double score;
  std::int64_t document_id;
  std::string finding;
  std::optional<std::string> label;
  std::optional<std::string> suggested;
  std::optional<std::int64_t> other_id;
  std::vector<Passage> passages;
};

struct Audit {
  std::size_t found = 0;
  std::string summary;
  std::vector<AuditFinding> findings;  // best first
  std::optional<double> micro_f1;
  std::optional<double> micro_f1_without_copies;
};

/// A model, and the options that it was trained with.
struct Judge {
  std::shared_ptr<Model> model;
  Options recipe;
};

/// What the kinds of one command share.
struct Auditor {
  Job& job;
  std::size_t wanted;
  std::size_t folds;
  double least_similarity;
  std::uint64_t seed;

  // Made by the first kind that needs them.
  std::optional<std::vector<Copy>> copies;
  std::optional<Judge> judge;
};

// Each gives at least its first `wanted` findings, and throws if the store has too little to go on.
Audit audit_training_labels(Auditor& auditor);
Audit audit_test_labels(Auditor& auditor);
Audit audit_copies(Auditor& auditor);
Audit audit_giveaways(Auditor& auditor);
Audit audit_unlabelled(Auditor& auditor);

}  // namespace fstore
