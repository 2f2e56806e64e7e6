#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/options.h"
#include "store/connection.h"
#include "store/names.h"

// The tables `runs` and `run_inputs`: how each analysis, feature set and model was made.

namespace fstore {

/// Something that a run was made from. The split "*" stands for all of them.
struct RunInput {
  std::string kind;
  std::string name;
};

struct Run {
  std::int64_t id;
  std::string kind;
  std::string name;
  StringMap options;
  std::string versions;  // JSON
  std::string data_digest;
  double seconds;
  std::string command;
  std::string finished_at;
  bool stale;
};

/// Times the making of one analysis, feature set or model from its construction.
class RunRecorder {
 public:
  /// Throws if the name is not one that lists of names can hold.
  RunRecorder(const NamedKind& kind, std::string name);

  /// Replaces any run of that kind and name. What was made from the old one becomes stale.
  void record(Connection& db, const OptionList& options, std::uint64_t data_digest,
              const std::vector<RunInput>& inputs,
              const std::optional<std::string>& search = {}) const;

 private:
  NamedKind kind_;
  std::string name_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Analyses first, then feature sets, then models, each in the order in which they were made.
std::vector<Run> all_runs(Connection& db);
std::optional<Run> find_run(Connection& db, std::string_view kind, std::string_view name);

/// Throws if there is no such thing, or no run says how it was made.
Run run_of(Connection& db, const NamedKind& kind, std::string_view name);

template <class Settings>
Settings options_of(Connection& db, const NamedKind& kind, std::string_view name) {
  return parse_options<Settings>(run_of(db, kind, name).options);
}

std::int64_t insert_run(Connection& db, const Run& run,
                        const std::optional<std::string>& search = {});

/// Writes a run's options and command as this version would, given the same options parsed. A run
/// whose command is not that of its options is left as it is.
void respell_run(Connection& db, const NamedKind& kind, const Run& run, const OptionList& options);

/// Deletes an analysis, a feature set or a model, with its run.
void delete_with_run(Connection& db, const NamedKind& kind, std::string_view name);

std::vector<RunInput> inputs_of(Connection& db, const Run& run);

/// The runs that were made directly from it.
std::vector<RunInput> users_of(Connection& db, const NamedKind& kind, std::string_view name);

/// Whether it is marked as older than its data, or a view that it read now gives other rows.
bool is_stale(Connection& db, const NamedKind& kind, std::string_view name);
void note_if_stale(Connection& db, const NamedKind& kind, std::string_view name);

/// A JSON array of the names of such models, for queries to take as :stale_models.
std::string stale_models(Connection& db);

/// Marks what was made from an input, and what was made from that, as older than its data.
void mark_stale(Connection& db, std::string_view kind, std::string_view name);

/// A user's view may change with any edit at all, and so may what was made from it.
void mark_users_of_views_stale(Connection& db);
void mark_everything_stale(Connection& db);

/// Each analysis's run holds a digest of all the texts. It is the sum of their hashes, so that new
/// documents can be added to it.
std::uint64_t recorded_texts_digest(Connection& db);
void record_texts_digest(Connection& db, std::uint64_t digest);

/// Those of this program and its libraries, as `runs.versions` holds them.
std::string current_versions(Connection& db);

/// As the tables hold a digest.
std::string digest_text(std::uint64_t digest);

}  // namespace fstore
