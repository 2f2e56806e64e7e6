#pragma once

#include "audit/discriminative.h"
#include "store/connection.h"

// The tables `audit_runs` and `audit_findings`.

namespace fstore {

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

void save_audit(Connection& db, std::string_view kind, const Audit& audit,
                std::optional<std::int64_t> slice_id = {});

/// The top `limit` rows of the view `audit` for each kind. `columns` names extra columns to select.
Table audit_rows(Connection& db, const std::vector<std::string>& kinds, std::string_view columns,
                 std::size_t limit, bool whole_texts);

}  // namespace fstore
