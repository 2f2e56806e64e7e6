#include <algorithm>
#include <set>

#include "base/progress.h"
#include "base/strings.h"
#include "experiment/steps.h"
#include "experiment/stored.h"
#include "experiment/verbs.h"

namespace fstore {

namespace {

constexpr Flag setting{"set", "NAME=VALUE...", "Give a parameter of the experiment another value"};
constexpr Flag only_table{"table", "NAME", "Print this table alone"};

StringMap settings_of(const Options& options) {
  StringMap settings;
  if (!options.has(setting)) return settings;
  // The command line joins the uses of an option with line breaks.
  const std::string all = options.text(setting);
  for (const std::string_view given : split(all, "\n")) {
    const std::size_t at = given.find('=');
    if (at == given.npos) fail("--set: expected NAME=VALUE, found '{}'", given);
    settings[std::string(given.substr(0, at))] = given.substr(at + 1);
  }
  return settings;
}

/// Before any work is done, so that none is lost to a slip in the command.
void require_printable(const Job& job, const Experiment& experiment) {
  std::vector<std::string> names;
  for (const ResultTable& table : experiment.tables) names.push_back(table.name);
  if (job.options.has(only_table)) {
    if (std::ranges::count(names, job.options.text(only_table)) != 0) return;
    fail("--table: expected one of {}, found '{}'", names.empty() ? "none" : join(names, ", "),
         job.options.text(only_table));
  }
  if (job.rows.is_sheet() && names.size() > 1) {
    fail("a CSV file holds one table; pass --table with one of {}", join(names, ", "));
  }
}

/// Commits each step, so that an interrupted run loses only the one that it was in.
void take_steps(const Job& job, const Experiment& experiment) {
  std::set<std::string> said;
  Job quieter = job;
  quieter.note = [&](const std::string& note) {
    if (said.insert(note).second) job.note(note);
  };
  std::size_t taken = 0;
  Progress progress("running " + experiment.name, experiment.steps.size());
  for (const Step& step : experiment.steps) {
    at_place(fmt::format("{}: {} '{}'", step.place, step.kind->verb.name, step.name), [&] {
      if (!take_step(quieter, experiment, step)) return;
      job.store.commit_step();
      ++taken;
    });
    progress.advance();
  }
  job.note(fmt::format("{}: {} run, {} reused", experiment.name, counted(taken, "step"),
                       experiment.steps.size() - taken));
}

void send_results(const Job& job, const Experiment& experiment, std::vector<Table> results) {
  std::vector<std::string> left_out;
  for (const ResultTable& table : experiment.tables) {
    if (!table.printed && !job.options.has(only_table)) left_out.push_back(table.name);
  }
  if (!left_out.empty()) job.note("kept, and printed only with --table: " + join(left_out, ", "));

  for (std::size_t i = 0; i < results.size(); ++i) {
    const ResultTable& table = experiment.tables[i];
    if (job.options.has(only_table)) {
      if (table.name == job.options.text(only_table)) results[i].send_to(job.rows);
    } else if (table.printed) {
      results[i].columns.insert(results[i].columns.begin(), "table");
      job.rows.begin(results[i].columns);
      job.note(table.title);
      for (Row& row : results[i].rows) {
        row.insert(row.begin(), table.name);
        job.rows.add(std::move(row));
      }
    }
  }
}

void run(Job& job) {
  const std::string& given = job.arguments[0];
  const StringMap settings = settings_of(job.options);
  const Experiment experiment = given.ends_with(".toml")
                                    ? read_experiment(given, settings)
                                    : load_experiment(job.db(), given, settings);
  require_printable(job, experiment);
  job.store.start_writing();
  save_experiment(job.db(), experiment);
  take_steps(job, experiment);
  std::vector<Table> results = save_results(job.db(), experiment);
  job.store.commit();
  send_results(job, experiment, std::move(results));
}

}  // namespace

Verb run_verb() {
  return {"run",
          "Run the steps of an experiment file, and keep and print its tables",
          "fstore run r.db tools/experiments/phrases.toml --set stopwords=smart.txt",
          {{"EXPERIMENT", "A .toml file, or the name of an experiment that the store holds"}},
          {setting, only_table},
          run};
}

}  // namespace fstore
