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
  bool markdown = false;
  bool latex = false;
  bool svg = false;
  std::string figure;  // for `Figure::change`
  std::optional<std::size_t> threads;
  int wait = 10;

  OptionList options();
};

/// "--name", or "-n,--name" if it has a short form.
std::string flags_of(const Option& option);

/// The option's help text, including its default value.
std::string help_of(const Option& option);

struct Command {
  Verb verb;
  std::string store;
  std::vector<std::string> arguments;
  StringMap options;
  StringMap common;
};

/// Prints the help or the version and returns nothing, if the command line asks for either. Throws
/// on a usage error.
std::optional<Command> parse_command_line(int count, const char* const* words);

/// Runs the command, reports any failure, and returns the exit status.
int run_command_line(int count, const char* const* words);

}  // namespace fstore
