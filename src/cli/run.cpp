#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "api/output_file.h"
#include "base/monitor.h"
#include "cli/command_line.h"
#include "cli/interrupt.h"
#include "cli/keyboard.h"
#include "cli/label_prompt.h"
#include "cli/progress_line.h"
#include "render/svg.h"

namespace fstore {

namespace {

void say(const std::string& message) {
  wipe_progress();
  std::fputs(fmt::format("fstore: {}\n", printable(message)).c_str(), stderr);
}

Format format_of(const CommonOptions& common) {
  if (common.json + common.jsonl + common.csv + common.markdown + common.latex + common.svg > 1)
    fail("pass only one of --json, --jsonl, --csv, --markdown, --latex and --svg");
  if (!common.figure.empty() && !common.svg) fail("--figure says what --svg draws; pass both");
  if (common.svg) return Format::svg;
  if (common.latex) return Format::latex;
  if (common.markdown) return Format::markdown;
  if (common.csv) return Format::csv;
  if (common.jsonl) return Format::jsonl;
  return common.json ? Format::json : Format::table;
}

int run(const Command& command) {
  const Verb& verb = command.verb;
  parse_options(verb.options, command.options);
  const auto common = parse_options<CommonOptions>(command.common);
  const Format format = format_of(common);
  const bool draws = format == Format::svg;
  const std::unique_ptr<Printer> printer = draws ? nullptr : make_printer(format);
  const Store::Settings settings{verb.access, verb.creates, common.wait};

  undo_on_interrupt(command.store);

  // A writing verb's rows and notes are held back, because they are true only after the commit.
  const bool held_back = settings.access != Access::read;
  Table result;
  std::string drawing;
  std::vector<std::string> notes;
  int status = 0;
  Monitor monitor{[&](const std::string& note) { held_back ? notes.push_back(note) : say(note); }};
  if (isatty(STDERR_FILENO) != 0) monitor.progress = show_progress;
  monitor.threads = common.threads.value_or(0);
  run_monitored(monitor, [&] {
    Store store(command.store, settings);
    Invocation call{store, command.arguments,
                    held_back || draws ? static_cast<RowSink&>(result) : *printer};
    call.for_reading =
        format == Format::table || format == Format::markdown || format == Format::latex;
    call.for_drawing = draws;
    if (Keyboard::is_present()) call.ask_for_labels = ask_for_labels;
    verb.run(call);
    if (!common.figure.empty()) call.figure.change(common.figure);
    if (draws) drawing = to_svg(result, call.figure);  // it may fail, so it comes before the commit
    store.commit();
    status = call.found_fault ? 1 : call.found_drift ? 3 : 0;
  });
  for (const std::string& note : notes) say(note);
  if (draws) {
    wipe_progress();
    OutputFile output("-", "");
    output.write(drawing);
    output.flush();
    return status;
  }
  if (!result.columns.empty()) result.send_to(*printer);
  printer->finish();
  return status;
}

}  // namespace

int run_command_line(int count, const char* const* words) {
  finish_interrupt(count, words);
  // Ignored, these signals become write errors, so the store rolls back and leaves no journal.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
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
    say(std::string(out_of_resources));
  } catch (const std::exception& error) {
    // oneTBB has no specific exception type for a failure to start a thread.
    const std::string_view message = error.what();
    say(std::string(message.starts_with("pthread_create") ? out_of_resources : message));
  }
  return command ? 1 : 2;
}

}  // namespace fstore
