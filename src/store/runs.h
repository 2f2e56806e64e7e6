#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/flags.h"
#include "store/names.h"

namespace fstore {

/// Something that a run was made from. The split "*" stands for all of them.
struct RunInput {
  std::string_view kind;
  std::string name;
};

/// The making of one analysis, feature set or model, timed from its construction.
class Run {
 public:
  /// Throws if the name is not one that lists of names can hold.
  Run(const NamedKind& kind, std::string name);

  /// Replaces any run of that kind and name. What was made from the old one becomes stale.
  void record(Database db, const FlagList& declared, const Options& options,
              std::uint64_t data_digest, const std::vector<RunInput>& inputs) const;

 private:
  NamedKind kind_;
  std::string name_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The options that made it. Throws if there is no such thing.
Options run_options(Database db, const NamedKind& kind, std::string_view name);

/// Whether it is marked as older than its data, or a view that it read now gives other rows.
bool is_stale(Database db, const NamedKind& kind, std::string_view name);

/// A JSON array of the names of such models, for queries to take as :stale_models.
std::string stale_models(Database db);

/// Marks what was made from an input, and what was made from that, as older than its data.
void mark_stale(Database db, const RunInput& input);

/// Those of this program and its libraries, as `runs.versions` holds them.
std::string current_versions(Database db);

/// As the tables hold a digest.
std::string digest_text(std::uint64_t digest);

}  // namespace fstore
