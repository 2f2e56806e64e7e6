#include "api/experiment/run.h"

#include <set>

#include "api/experiment/steps.h"
#include "api/experiment/stored.h"

namespace fstore {

Experiment find_experiment(Store& store, const std::string& name, const StringMap& settings) {
  return name.ends_with(".toml") ? read_experiment(name, settings)
                                 : load_experiment(store.db(), name, settings);
}

std::vector<Table> run_experiment(Store& store, const Experiment& experiment) {
  store.start_writing();
  save_experiment(store.db(), experiment);
  std::set<std::string> said;
  const auto note_once = [&](const std::string& message) {
    if (said.insert(message).second) send_note(message);
  };
  std::size_t taken = 0;
  redirect_notes(note_once, [&] {
    Progress progress("running " + experiment.name, experiment.steps.size());
    for (const Step& step : experiment.steps) {
      at_place(fmt::format("{}: {} '{}'", step.place, step.kind->verb, step.name), [&] {
        if (!take_step(store, experiment, step)) return;
        store.commit_step();
        ++taken;
      });
      progress.advance();
    }
  });
  note("{}: {} run, {} reused", experiment.name, counted(taken, "step"),
       experiment.steps.size() - taken);
  std::vector<Table> results = save_results(store.db(), experiment);
  store.commit();
  return results;
}

}  // namespace fstore
