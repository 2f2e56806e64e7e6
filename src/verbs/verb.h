#pragma once

#include <functional>
#include <string>
#include <vector>

#include "render/figure.h"
#include "store/store.h"

// A verb is a subcommand: it wraps a function of api/, takes options as text, and returns rows. The
// command's help, man page and shell completion are generated from the verbs' declarations.

namespace fstore {

class LabellingSession;

/// One use of a verb.
struct Invocation {
  Store& store;
  std::vector<std::string> arguments;  // those after the store
  RowSink& rows;
  void (*ask_for_labels)(LabellingSession&) = nullptr;  // set if a person is at a terminal
  bool for_reading = false;  // a person will read the rows, so a summary is better
  bool found_fault = false;  // set by the verb to make the command fail after printing the rows
  bool found_drift = false;  // no failure, but the command has an exit status for it
  bool for_drawing = false;  // the rows will be drawn, so there must be just one table
  Figure figure;             // set by the verb to say how its rows are best drawn
};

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
  Access access = Access::read;
  bool creates = false;  // whether it makes the store if there is none

  OptionList options;  // parse these before calling `run`, which reads their values
  std::function<void(Invocation&)> run;
};

struct NoOptions {
  static OptionList options() { return {}; }
};

/// Binds the verb's options to a `Settings` object, which is then passed to `run`.
template <class Settings>
Verb make_verb(void (*run)(Invocation&, const Settings&), Verb verb) {
  const auto settings = std::make_shared<Settings>();
  verb.options = settings->options();
  verb.run = [settings, run](Invocation& call) { run(call, *settings); };
  return verb;
}

/// Every verb, with its options at their defaults, in the order that the help lists them.
std::vector<Verb> all_verbs();

// Groups of verbs, one for each source file.
std::vector<Verb> ingest_verbs();
std::vector<Verb> label_verbs();
std::vector<Verb> term_verbs();
std::vector<Verb> model_verbs();
std::vector<Verb> predict_verbs();
std::vector<Verb> drift_verbs();
std::vector<Verb> embedding_verbs();
std::vector<Verb> experiment_verbs();
std::vector<Verb> store_verbs();

}  // namespace fstore
