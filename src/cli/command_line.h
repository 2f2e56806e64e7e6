#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/printers.h"
#include "verbs/verb.h"

namespace fstore {

/// The options that every verb takes.
struct CommonOptions {
  bool json = false;
  bool jsonl = false;
  bool csv = false;
  std::optional<std::size_t> threads;
  int wait = 10;

  OptionList options();
};

/// "--name", or "-n,--name" if it has a short form.
std::string flags_of(const Option& option);

/// With its default.
std::string help_of(const Option& option);

struct Command {
  Verb verb;
  std::string store;
  std::vector<std::string> arguments;
  StringMap options;
  StringMap common;
};

/// None if the line only asked for help or the version, which this has printed. Throws if the line
/// is wrong.
std::optional<Command> parse_command_line(int count, const char* const* words);

/// Runs the line, reports any failure, and returns the exit status.
int run_command_line(int count, const char* const* words);

}  // namespace fstore
