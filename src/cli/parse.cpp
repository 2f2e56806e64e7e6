#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/version.h"
#include "cli/command_line.h"
#include "cli/manual.h"

namespace fstore {

namespace {

void add_options(CLI::App& app, const OptionList& list, StringMap& options,
                 const std::string& group) {
  for (const Option& option : list) {
    const std::string name = flags_of(option);
    const std::string key(option.name);
    const std::string help = help_of(option);
    CLI::Option* added =
        option.value.empty()
            ? app.add_flag_callback(
                  name, [&options, key] { options[key] = "true"; }, help)
            : app.add_option_function<std::string>(
                     name, [&options, key](const std::string& value) { options[key] = value; },
                     help)
                  ->type_name(std::string(option.value));
    if (option.value.ends_with("...")) added->join();
    added->group(group);
  }
}

void add_details(CLI::App& app, const Verb& verb, Command& command) {
  app.footer(fmt::format("Example:\n  {}", verb.example));
  app.add_option("DB", command.store, "The store, an SQLite file")->required()->type_name("");
  for (const Verb::Argument& argument : verb.arguments) {
    // Collect the raw words, because CLI11 would parse "[a,b]" as a list.
    CLI::Option* added = app.add_option_function<std::string>(
        std::string(argument.name), [](const std::string&) {}, std::string(argument.help));
    added->required(argument.required)->type_name("")->each([&](const std::string& word) {
      command.arguments.push_back(word);
    });
    // With list parsing off, CLI11 gives a positional only its minimum number of words.
    if (argument.repeats) added->take_all()->expected(1 << 20, -1);
  }
  add_options(app, verb.options, command.options, "Options");
  add_options(app, CommonOptions().options(), command.common, "Common options");
}

}  // namespace

OptionList CommonOptions::options() {
  return {flag_option("json", "Print an array of JSON objects", json),
          flag_option("jsonl", "Print a JSON object per line", jsonl),
          flag_option("csv", "Print CSV", csv),
          flag_option("markdown", "Print a Markdown table", markdown),
          flag_option("latex", "Print a LaTeX table", latex),
          flag_option("svg", "Draw the rows as an SVG figure", svg),
          {"figure", "KEY=VALUE,..", "What --svg draws, as in x=size,y=micro_f1,series=learner",
           [this](const std::string& settings) {
             Figure().change(settings);
             figure = settings;
           }},
          number_option("threads", "N",
                        "Use this many threads, not every core; no result depends on it", threads,
                        1, 1024),
          number_option("wait", "SECONDS", "How long to wait for another writer", wait, 0, 86400)};
}

/// A short form means the same in every verb that has the option.
std::string flags_of(const Option& option) {
  static const StringMap short_forms{{"output", "-o"}};
  const std::string flag = fmt::format("--{}", option.name);
  const auto found = short_forms.find(option.name);
  return found == short_forms.end() ? flag : fmt::format("{},{}", found->second, flag);
}

std::string help_of(const Option& option) {
  if (option.fallback.empty()) return std::string(option.help);
  return fmt::format("{} (default: {})", option.help, option.fallback);
}

std::optional<Command> parse_command_line(int count, const char* const* words) {
  CLI::App app("A feature store for text classification in one SQLite file", "fstore");
  app.set_version_flag("--version", fmt::format("fstore {}", fstore_version));
  app.add_flag_callback(
      "--man", [] { throw CLI::CallForVersion(man_page(), 0); }, "Print the man page");
  app.add_flag_callback(
      "--completion", [] { throw CLI::CallForVersion(bash_completion(), 0); },
      "Print the script for bash completion");
  app.footer("Each verb has its own help, as in: fstore ingest --help");
  const std::string_view first = count > 1 ? words[1] : "";
  Command command{};
  for (const Verb& verb : all_verbs()) {
    CLI::App* subcommand = app.add_subcommand(std::string(verb.name), std::string(verb.summary));
    subcommand->group("Verbs");
    if (verb.name != first) continue;
    command.verb = verb;
    add_details(*subcommand, verb, command);
  }
  app.require_subcommand(0, 1);
  if (command.verb.name.empty() && !first.starts_with('-')) {
    fail("expected a verb such as ingest, train or predict{}; see fstore --help",
         first.empty() ? "" : fmt::format(", found '{}'", first));
  }
  try {
    app.parse(count, words);
  } catch (const CLI::Success& done) {
    app.exit(done);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    fail("{}; see fstore {}--help", error.what(),
         command.verb.name.empty() ? "" : fmt::format("{} ", first));
  }
  if (command.verb.name.empty()) fail("the verb comes first; see fstore --help");
  return command;
}

}  // namespace fstore
