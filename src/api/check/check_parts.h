#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "api/check/check.h"

// The steps of `check` and `check --rebuild`. Each step assumes that those above it have passed.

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
/// Prepares a private copy of an untrusted store, so that none of its SQL runs during verification.
/// Drops added triggers and indexes; reports redefined tables and objects that shadow a function.
void disarm_schema(Connection& db, Findings& findings);

void check_references(Connection& db, Findings& findings);
void delete_orphans(Connection& db);

// check_documents.cpp
void check_documents(Connection& db, Findings& findings);
/// Sets the local stemmer and ICU fingerprint on each analysis that has a different one, and
/// returns their names. The caller must then rebuild the documents of those analyses.
std::vector<std::string> adopt_local_fingerprints(Connection& db);
void rebuild_documents(Connection& db);

// check_models.cpp
void check_models(Store& store, Findings& findings);
void rebuild_models(Store& store);

/// Whether the JSON array of a packed prediction equals `scores`, up to rounding.
bool holds_scores(std::string_view json, std::span<const double> scores);

}  // namespace fstore
