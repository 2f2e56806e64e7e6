#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/options.h"
#include "store/connection.h"
#include "store/names.h"

// The tables `runs` and `run_inputs`: how each analysis, feature set and model was made.

namespace fstore {

/// An input that a run depends on. The split name "*" means all splits.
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

/// Records how an analysis, feature set or model was made. Timing starts at construction.
class RunRecorder {
 public:
  /// Throws if the name is blank or, except for a model, contains a separator such as a comma.
  RunRecorder(const NamedKind& kind, std::string name);

  /// Replaces any run of the same kind and name. Runs that depend on the old run become stale.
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
bool has_run(Connection& db, const NamedKind& kind, std::string_view name);

// These read, by name, the columns of a run that repeating it must reproduce.
constexpr std::string_view feature_set_run_sql =
    "SELECT data_digest, options, seed, command FROM runs WHERE kind = 'feature set' AND name = ?";
constexpr std::string_view model_run_sql =
    "SELECT data_digest, options, seed, command FROM runs WHERE kind = 'model' AND name = ?";

/// Throws if the named object or its run does not exist.
Run run_of(Connection& db, const NamedKind& kind, std::string_view name);

template <class Settings>
Settings options_of(Connection& db, const NamedKind& kind, std::string_view name) {
  return parse_options<Settings>(run_of(db, kind, name).options);
}

std::int64_t insert_run(Connection& db, const Run& run,
                        const std::optional<std::string>& search = {});

/// Rewrites a run's options and command in this version's spelling. `options` holds the run's
/// parsed options. A run whose command does not match its options is left unchanged.
void respell_run(Connection& db, const NamedKind& kind, const Run& run, const OptionList& options);

/// Deletes an analysis, a feature set or a model, with its run.
void delete_with_run(Connection& db, const NamedKind& kind, std::string_view name);

std::vector<RunInput> inputs_of(Connection& db, const Run& run);

/// The runs that have the named object as a direct input.
std::vector<RunInput> users_of(Connection& db, const NamedKind& kind, std::string_view name);

/// Whether the run is marked stale, or a view or a slice that it read has other rows now.
bool is_stale(Connection& db, const NamedKind& kind, std::string_view name);
void note_if_stale(Connection& db, const NamedKind& kind, std::string_view name);

/// A JSON array of the names of stale models, for the query parameter :stale_models.
std::string stale_models(Connection& db);

/// Marks as stale every run that depends on the named input, directly or indirectly.
void mark_stale(Connection& db, std::string_view kind, std::string_view name);

/// Marks the run itself, and those that depend on it.
void mark_run_stale(Connection& db, const Run& run);

/// Any edit may change a user's view, so every run that read a view is marked stale.
void mark_users_of_views_stale(Connection& db);
void mark_everything_stale(Connection& db);

/// Each analysis's run holds a digest of all the texts. It is the sum of their hashes, so that new
/// documents can be added to it.
std::uint64_t recorded_texts_digest(Connection& db);
void record_texts_digest(Connection& db, std::uint64_t digest);

/// The versions of fstore and its libraries, as JSON for `runs.versions`.
std::string current_versions(Connection& db);

/// The digest as 16 hexadecimal digits, which is how the tables store it.
std::string digest_text(std::uint64_t digest);

}  // namespace fstore
