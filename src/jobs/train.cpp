#include "jobs/train.h"

#include "jobs/evaluation.h"
#include "jobs/recipe.h"
#include "jobs/tune.h"
#include "store/models.h"

namespace fstore {

namespace {

/// With no test split, the figures come from the documents that the decisions were fitted on.
Evaluation evaluate_held_out(const std::shared_ptr<Dataset>& training, Trained& trained,
                             const Options& recipe) {
  Evaluation evaluation{"held-out", "a quarter of the training split, fitted on the rest"};
  evaluation.scores = std::move(trained.held_out_scores);
  evaluation.assigned = assign_labels(*trained.model, recipe, evaluation.scores);
  evaluation.judge(*subset(training, trained.held_out), trained.model->categories());
  return evaluation;
}

void train(Job& job) {
  const std::string name = job.options.text(option::model_name);
  const Run run(model_kind, name);
  Session& session = job.session();
  const bool keep_weights = !job.options.flag(option::figures_only);
  if (job.options.has(option::budget) && !job.options.flag(option::tune))
    fail("--budget needs --tune");
  const std::optional<Tuning> tuning =
      job.options.flag(option::tune) ? std::optional(tune(job)) : std::nullopt;
  Options options = tuning ? tuning->options : complete_recipe(session, job.options);
  std::vector<RunInput> inputs{{"split", "train"}};
  Recipe recipe = make_recipe(session, options, inputs);
  const bool has_test = !session.split("test")->labels.of_row.items.empty();
  recipe.hold_out = keep_weights || !has_test || labels_need_holdout(options);
  for (const RunInput& input : inputs) {
    if (input.kind == feature_set_kind.noun) note_if_stale(job, feature_set_kind, input.name);
  }

  std::shared_ptr<Dataset> training = session.training();
  Trained trained = train_model(recipe, *training);
  Evaluation evaluation = has_test ? evaluate_split(session, *trained.model, options, "test")
                                   : evaluate_held_out(training, trained, options);
  if (!has_test && !evaluation.ids.empty())
    job.note(
        "there is no labelled test split, so these figures are from held-out training documents");
  if (job.options.flag(option::all)) {
    if (has_test) evaluation.basis = "held out from a fit on the training split alone";
    training = session.documents_where(
        "split IN ('train', 'test') OR id IN (SELECT document_id FROM labels)");
    trained = train_model(recipe, *training);
    options.set(option::all, "true");
    inputs.push_back({"split", "*"});
  }

  const std::int64_t id = save_model(job.db(), name, *trained.model, keep_weights);
  if (!evaluation.ids.empty()) save_evaluation(job.db(), id, evaluation);
  if (keep_weights && evaluation.basis == "model") {
    save_predictions(job.db(), id, *trained.model, evaluation.ids, evaluation.scores,
                     evaluation.assigned);
  }
  if (!keep_weights) options.set(option::figures_only, "true");
  run.record(job.db(), train_verb().options, options, training->digest(), inputs);
  if (tuning) {
    const auto command =
        job.db().text("UPDATE runs SET search = ? WHERE kind = ? AND name = ? RETURNING command",
                      tuning->search, model_kind.noun, name);
    job.note(fmt::format("the search is in runs.search; this trains the same model directly: {}",
                         command.value_or("")));
  }
  note_caveats(job, evaluation);
  send_metrics(name, evaluation, job.rows);
}

}  // namespace

Verb train_verb() {
  return {"train",
          "Fit a classifier on the training split, and score it on the test split",
          "fstore train news.db",
          {},
          FlagList{option::model_name, option::tune, option::budget, option::all,
                   option::figures_only} +
              recipe_options(),
          train,
          Access::write};
}

}  // namespace fstore
