#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "api/check/check.h"

// What `check` looks at, and how `check --rebuild` mends each. A step relies on those above it.

namespace fstore {

class Findings {
 public:
  void add(Damage damage) { all_.push_back(std::move(damage)); }

  /// Adds "PROBLEM: 3 documents (ids 4, 8, 15)", unless there are none.
  void add_documents(const std::string& part, std::string_view problem,
                     std::span<const std::int64_t> ids);

  /// Runs `look`, and records its failure as damage to the part.
  void examine(const std::string& part, const std::string& remedy,
               const std::function<void()>& look);

  const std::vector<Damage>& all() const { return all_; }

 private:
  std::vector<Damage> all_;
};

constexpr const char* restore_from_copy = "restore the store from a copy";

// check_schema.cpp
void check_schema(Connection& db, Findings& findings);
void rebuild_schema(Connection& db);
/// For a private copy of a stranger's store, so that none of their code takes part in recomputing
/// it: drops added triggers and indexes, and finds redefined tables and what hides a function.
void disarm_schema(Connection& db, Findings& findings);

void check_references(Connection& db, Findings& findings);
void delete_orphans(Connection& db);

// check_documents.cpp
void check_documents(Connection& db, Findings& findings);
/// Gives this machine's fingerprint to the analyses that have another, and returns their names.
/// Their documents must then be rebuilt.
std::vector<std::string> adopt_local_fingerprints(Connection& db);
void rebuild_documents(Connection& db);

// check_models.cpp
void check_models(Store& store, Findings& findings);
void rebuild_models(Store& store);

/// Whether the JSON array of a packed prediction has these scores, but for rounding.
bool holds_scores(std::string_view json, std::span<const double> scores);

}  // namespace fstore
