#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/printers.h"
#include "jobs/verb.h"

namespace fstore {

/// Every verb, in the order that the help lists them.
const std::vector<Verb>& all_verbs();

namespace option {
constexpr Flag json{"json", "", "Print an array of JSON objects"};
constexpr Flag jsonl{"jsonl", "", "Print a JSON object per line"};
constexpr Flag csv{"csv", "", "Print CSV"};
constexpr Flag threads{"threads", "N",
                       "Use this many threads, not every core; no result depends on it"};
constexpr Flag wait{"wait", "SECONDS", "How long to wait for another writer", "10"};
}  // namespace option

/// Those that every verb takes.
const FlagList& common_options();

/// "--name", or "-n,--name" if it has a short form.
std::string flags_of(const Flag& option);

/// With its default.
std::string help_of(const Flag& option);

struct Command {
  const Verb* verb;
  std::string store;
  std::vector<std::string> arguments;
  Options options;
  Options common;
};

/// None if the line only asked for help or the version, which this has printed. Throws if the line
/// is wrong.
std::optional<Command> parse_command_line(int count, const char* const* words);

/// Runs the line, reports any failure, and returns the exit status.
int run_command_line(int count, const char* const* words);

}  // namespace fstore
