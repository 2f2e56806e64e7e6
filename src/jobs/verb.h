#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/flags.h"
#include "base/table.h"
#include "store/store.h"

namespace fstore {

/// One piece of work on a store, whether typed as a command or taken from an experiment.
struct Job {
  Store& store;
  std::vector<std::string> arguments;  // those after the store
  Options options;
  RowSink& rows;
  std::function<void(const std::string&)> note;  // a message for the user
  bool found_fault = false;                      // its rows are printed, and then the command fails

  Database db() const { return store.db(); }
  Session& session() const { return store.session(); }
};

/// Tells the user if what the job uses is older than its data.
void note_if_stale(const Job& job, const NamedKind& kind, std::string_view name);

/// A word after `fstore`. Its declaration gives its parsing and its help.
struct Verb {
  struct Argument {
    std::string_view name;
    std::string_view help;
    bool required = true;
    bool repeats = false;
  };

  std::string_view name;
  std::string_view summary;
  std::string_view example;
  std::vector<Argument> arguments;
  FlagList options;
  void (*run)(Job&);
  Access access = Access::read;

  /// Set for a verb that may make the store; it then picks the access by the arguments.
  Access (*creating_access)(const std::vector<std::string>& arguments) = nullptr;
};

// Each in the file of its name.
Verb ingest_verb();
Verb analysis_verb();
Verb top_verb();
Verb select_verb();
Verb judge_verb();
Verb train_verb();
Verb eval_verb();
Verb compare_verb();
Verb predict_verb();
Verb explain_verb();
Verb rules_verb();
Verb audit_verb();
Verb info_verb();
Verb sql_verb();
Verb remove_verb();

}  // namespace fstore
