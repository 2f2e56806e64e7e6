#include "api/retrain.h"

#include <set>

#include "api/evaluate.h"
#include "api/experiment/experiment.h"
#include "api/refit_options.h"
#include "api/select.h"
#include "store/evaluations.h"

namespace fstore {

namespace {

class Retrainer {
 public:
  explicit Retrainer(Store& store) : store_(store), db_(store.db()) {}

  void redo(const NamedKind& kind, const std::string& name, bool even_if_fresh) {
    if (!visited_.emplace(kind.noun, name).second) return;
    const Run run = run_of(db_, kind, name);
    for (const RunInput& input : inputs_of(db_, run)) {
      if (input.kind == feature_set_kind.noun) redo(feature_set_kind, input.name, false);
    }
    if (!even_if_fresh && !is_stale(db_, kind, name)) return;

    const std::optional<Request> request = request_for(db_, kind.noun, name);
    at_place(fmt::format("the {} '{}'", kind.noun, name), [&] { make(kind, run); });
    if (request) save_request(db_, run_of(db_, kind, name), *request);  // keep its experiment
    made.push_back(
        {kind.noun, name, kind == model_kind ? load_evaluation(db_, name, "test") : std::nullopt});
  }

  std::vector<Refitted> made;

 private:
  void make(const NamedKind& kind, const Run& run) {
    if (kind == feature_set_kind) {
      select_features(store_, run.name, options_to_reselect(db_, run.name));
    } else {
      train(store_, {options_to_refit(db_, run.name), run.name});
    }
  }

  Store& store_;
  Connection& db_;
  std::set<std::pair<std::string, std::string>> visited_;
};

}  // namespace

OptionList RetrainOptions::options() {
  return {text_option("model", "NAME",
                      "This model alone, stale or not, with its stale feature sets", model)};
}

std::vector<Refitted> retrain(Store& store, const RetrainOptions& options) {
  store.start_writing();
  Retrainer retrainer(store);
  if (options.model) retrainer.redo(model_kind, *options.model, true);
  for (const Run& run : options.model ? std::vector<Run>() : all_runs(store.db())) {
    if (run.kind != analysis_kind.noun) retrainer.redo(named_kind(run.kind), run.name, false);
  }
  if (retrainer.made.empty()) note("no feature set or model is older than its data");
  return retrainer.made;
}

}  // namespace fstore
