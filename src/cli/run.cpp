#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/options.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "cli/command_line.h"
#include "cli/interrupt.h"
#include "jobs/output_file.h"

namespace fstore {

namespace {

void say(const std::string& message) {
  Progress::wipe();
  std::fputs(fmt::format("fstore: {}\n", printable(message)).c_str(), stderr);
}

Format format_of(const Options& common) {
  if (common.flag(option::json) + common.flag(option::jsonl) + common.flag(option::csv) > 1) {
    fail("pass only one of --json, --jsonl and --csv");
  }
  if (common.flag(option::csv)) return Format::csv;
  if (common.flag(option::jsonl)) return Format::jsonl;
  return common.flag(option::json) ? Format::json : Format::table;
}

/// Returns the exit status.
int run(const Command& command) {
  const Verb& verb = *command.verb;
  if (command.common.has(option::threads))
    limit_threads(command.common.integer(option::threads, 1, 1024));
  const std::unique_ptr<Printer> printer = make_printer(format_of(command.common));
  const bool creates = verb.creating_access != nullptr;
  const Store::Settings settings{creates ? verb.creating_access(command.arguments) : verb.access,
                                 creates,
                                 static_cast<int>(command.common.integer(option::wait, 0, 86400))};

  undo_on_interrupt(command.store);

  // What a writing verb has to say is true only once it has committed.
  const bool held_back = settings.access != Access::read;
  Table result;
  std::vector<std::string> notes;
  bool found_fault = false;
  {
    Store store(command.store, settings);
    Job job{store, command.arguments, command.options,
            held_back ? static_cast<RowSink&>(result) : *printer,
            [&](const std::string& note) { held_back ? notes.push_back(note) : say(note); }};
    verb.run(job);
    store.commit();
    found_fault = job.found_fault;
  }
  for (const std::string& note : notes) say(note);
  if (!result.columns.empty()) result.send_to(*printer);
  printer->finish();
  return found_fault ? 1 : 0;
}

}  // namespace

int run_command_line(int count, const char* const* words) {
  finish_interrupt(count, words);
  // As errors rather than signals, these leave no journal behind.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (isatty(STDERR_FILENO) != 0) Progress::enable();
  std::optional<Command> command;
  try {
    command = parse_command_line(count, words);
    return command ? run(*command) : 0;
  } catch (const OutputClosed&) {
    return 128 + SIGPIPE;
  } catch (const SqlError& error) {
    say(describe_failure(command ? command->store : "", error));
  } catch (const OptionError& error) {
    say(fmt::format("--{}", error.what()));
  } catch (const std::bad_alloc&) {
    say("out of memory; the store is as it was");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return command ? 1 : 2;
}

}  // namespace fstore
