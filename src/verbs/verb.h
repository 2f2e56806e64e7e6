#pragma once

#include <functional>
#include <string>
#include <vector>

#include "store/store.h"

// A verb gives one function of api/ a name, options as text, and rows as its result. The command
// offers every verb, with help, a man page and completion made from its declaration.

namespace fstore {

/// One use of a verb.
struct Invocation {
  Store& store;
  std::vector<std::string> arguments;  // those after the store
  RowSink& rows;
  bool for_reading = false;  // the rows go to a person, who is better served by fewer
  bool found_fault = false;  // its rows are printed, and then the command fails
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

  OptionList options;  // parse these first: they set what `run` works with
  std::function<void(Invocation&)> run;
};

struct NoOptions {
  static OptionList options() { return {}; }
};

/// Gives the verb the options of a struct, and a function that takes that struct.
template <class Settings>
Verb make_verb(void (*run)(Invocation&, const Settings&), Verb verb) {
  const auto settings = std::make_shared<Settings>();
  verb.options = settings->options();
  verb.run = [settings, run](Invocation& call) { run(call, *settings); };
  return verb;
}

/// Every verb, with its options at their defaults, in the order that the help lists them.
std::vector<Verb> all_verbs();

// The families, each in the file of its name.
std::vector<Verb> ingest_verbs();
std::vector<Verb> term_verbs();
std::vector<Verb> model_verbs();
std::vector<Verb> predict_verbs();
std::vector<Verb> experiment_verbs();
std::vector<Verb> store_verbs();

}  // namespace fstore
