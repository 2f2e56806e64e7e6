#include "api/experiment/run.h"
#include "api/experiment/verify.h"
#include "base/pairs_option.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

struct RunOptions {
  StringMap settings;
  std::optional<std::string> table;

  OptionList options() {
    return {pairs_option("set", "Give a parameter of the experiment another value", settings),
            text_option("table", "NAME", "Print this table alone", table)};
  }
};

void run_steps(Invocation& call, const RunOptions& options) {
  const Experiment experiment = find_experiment(call.store, call.arguments[0], options.settings);
  std::vector<std::string> names;
  std::vector<std::string> left_out;
  for (const ResultTable& table : experiment.tables) {
    names.push_back(table.name);
    if (!table.printed && !options.table) left_out.push_back(table.name);
  }
  // Check the options before running, so that a typing mistake wastes no work.
  if (options.table && std::ranges::count(names, *options.table) == 0) {
    fail("--table: expected one of {}, found '{}'", names.empty() ? "none" : join(names, ", "),
         *options.table);
  }
  if (!options.table && (call.rows.is_sheet() || call.for_drawing) && names.size() > 1) {
    fail("a {} holds one table; pass --table with one of {}",
         call.for_drawing ? "figure" : "CSV file", join(names, ", "));
  }

  const std::vector<Table> results = run_experiment(call.store, experiment);
  if (!left_out.empty()) note("kept, and printed only with --table: {}", join(left_out, ", "));
  for (std::size_t i = 0; i < results.size(); ++i) {
    const ResultTable& table = experiment.tables[i];
    if (options.table ? options.table == table.name : call.for_drawing) {
      results[i].send_to(call.rows);
      call.figure = table.figure.value_or(Figure());
      call.figure.title = table.title;
    }
    if (options.table || call.for_drawing || !table.printed) continue;
    const Table named = results[i].led_by("table", table.name);
    call.rows.begin(named.columns);
    send_note(table.title);
    for (const Row& row : named.rows) call.rows.add(row);
  }
}

void run_verify(Invocation& call, const NoOptions& /*none*/) {
  const std::vector<Verified> results = verify(call.store);
  std::vector<std::string> failed;
  call.rows.begin({"kind", "name", "status", "detail"});
  for (const auto& [kind, name, status, detail] : results) {
    call.rows.add({kind, name, status, detail});
    if (status != "ok")
      failed.push_back(kind == "store" ? name : fmt::format("{} '{}'", kind, name));
  }
  call.found_fault = !failed.empty();
  if (failed.empty()) return note("verified {}", counted(results.size(), "result"));
  note("{} does not verify: {}", call.store.path(), some_of(failed));
}

}  // namespace

std::vector<Verb> experiment_verbs() {
  return {
      make_verb(
          run_steps,
          {"run",
           "Run the steps of an experiment file, and keep and print its tables",
           "fstore run r.db tools/experiments/phrases.toml --set stopwords=smart.txt",
           {{"EXPERIMENT", "A .toml file, or the name of an experiment that the store holds"}}}),
      make_verb(
          run_verify,
          {"verify",
           "Recompute every analysis, feature set, model and experiment, and name what differs",
           "fstore verify r.db",
           {},
           Access::as_found}),
  };
}

}  // namespace fstore
