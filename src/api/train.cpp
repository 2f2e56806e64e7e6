#include "api/train.h"

#include <algorithm>

#include "api/catalog.h"
#include "api/evaluate.h"
#include "api/refit_options.h"
#include "api/training_vectors.h"
#include "base/json_value.h"
#include "read/category_file.h"
#include "store/evaluations.h"
#include "store/models.h"
#include "store/predictions.h"
#include "store/slices.h"
#include "store/text_batch.h"
#include "store/unlabelled_inputs.h"
#include "text/language.h"

namespace fstore {

namespace {

std::vector<RunInput> inputs_of(const ModelRun& run, std::optional<std::int64_t> slice_id) {
  const Recipe& recipe = run.recipe;
  std::vector<RunInput> inputs{split_input(slice_id, "train")};
  if (run.all) inputs.push_back(split_input(slice_id, "*"));
  for (const std::string& view : {recipe.extra_features, recipe.matrix, recipe.vectors}) {
    if (!view.empty()) inputs.push_back({"view", view});
  }
  for (const BlockSpec& block : recipe.blocks.value_or(std::vector<BlockSpec>()))
    inputs.push_back(
        {analysis_kind.noun, block.analysis.empty() ? recipe.analysis : block.analysis});
  for (const FeatureSetSpec& set : recipe.features.value_or(std::vector<FeatureSetSpec>()))
    inputs.push_back({feature_set_kind.noun, set.name});
  return inputs;
}

std::optional<std::string> search_json(const std::vector<Candidate>& search) {
  if (search.empty()) return std::nullopt;
  nlohmann::json all;
  for (const auto& [change, folds, micro_f1, macro_f1, kept] : search) {
    all.push_back({{"change", change},
                   {"folds", folds},
                   {"micro_f1", micro_f1},
                   {"macro_f1", macro_f1},
                   {"kept", kept}});
  }
  return dump(all);
}

/// Says what the model learnt from, where that is more than the labelled texts' terms.
void note_sources(const Recipe& recipe, const Model& model) {
  note_categories_without_examples(model);
  const std::string& source = recipe.encoder.empty() ? recipe.vectors : recipe.encoder;
  if (source.empty()) return;
  if (model.training_ids().size() == 0) return;  // the weights were not measured
  if (!model.meaning())
    return note("the vectors of {} did not help in validation, so the model leaves them out",
                source);
  note("the vectors of {} have {:.0f}% of the weight, and the terms have the rest", source,
       100 * (1 - model.meaning()->share_of_terms()));
}

/// A category's only example is kept for training, so the test split lacks the texts that the model
/// would get wrong for never having seen their category. By Good and Turing's estimate, those are
/// as common among new texts as the only examples are among the labelled ones.
void note_single_examples(const Dataset& training, const Dataset& test) {
  const std::vector<std::string> tested = test.labels.used_categories();
  const auto sizes = training.labels.sizes();
  std::size_t single = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 1 && std::ranges::count(tested, training.labels.categories[i]) == 0) ++single;
  }
  const std::size_t labels = training.labels.of_row.items.size() + test.labels.of_row.items.size();
  if (single < 2 || 50 * single < labels) return;
  note(
      "these figures are probably too high: the test texts leave out the {} categories with one "
      "example, which have {:.0f}% of the labels, and any category with no example yet",
      single, 100.0 * single / labels);
}

}  // namespace

OptionList ModelRun::options() {
  return slice.options() +
         OptionList{
             flag_option("all",
                         "After scoring the test split, fit again on every labelled document", all),
             flag_option("figures-only", "Keep the model's figures, but not its weights",
                         figures_only)} +
         recipe.options();
}

OptionList TrainOptions::options() {
  return OptionList{
             text_option("name", "NAME", "The model's name; one of that name is replaced", name)} +
         tuning.options() + ModelRun::options();
}

TrainResult train(Store& store, const TrainOptions& options) {
  store.start_writing();
  const RunRecorder recorder(model_kind, options.name);
  Connection& db = store.db();
  if (options.figures_only &&
      std::ranges::count(models_with_weights(db), options.name, &StoredModel::name) != 0) {
    fail(
        "--figures-only would replace the working model '{}' with its figures alone; pass another "
        "--name",
        options.name);
  }
  Recipe asked = options.recipe;
  if (!asked.categories.file.empty()) {
    asked.categories = {read_category_file(asked.categories.file)};
    if (!options.slice.target) follow_renames(db, asked.categories);
  }
  Catalog catalog = stored_catalog(store);
  catalog.embedder = prepare_vectors(store, asked, options.slice, options.download);
  if (catalog.embedder) asked.encoder = catalog.embedder->name();

  const InSlice scope(store, options.slice);
  scope.note_missing_values();
  std::shared_ptr<Dataset> training = store.session().training();
  if (!asked.categories.descriptions.empty()) {
    // A category may have labels in the test split alone.
    const std::shared_ptr<Dataset> labelled = labelled_documents(store.session());
    asked.categories = {asked.categories.spelt_as(labelled->labels.categories)};
  }
  const auto [recipe, search] = choose_recipe(asked, options.tuning, training, catalog);
  ModelRun run{recipe, options.all, options.figures_only, options.slice};
  std::vector<RunInput> inputs = inputs_of(run, scope.save());
  for (const RunInput& input : std::vector(inputs)) {
    if (input.kind != feature_set_kind.noun) continue;
    note_if_stale(db, feature_set_kind, input.name);
    inputs.push_back({analysis_kind.noun, load_feature_set(db, input.name).analysis.name});
  }

  const bool has_test = !store.session().split("test")->labels.of_row.items.empty();
  const auto probabilities =
      options.figures_only && has_test ? Probabilities::unused : Probabilities::calibrated;
  Trained trained = train_model(recipe, training, catalog, probabilities);
  TrainResult result{trained.model};
  Evaluation& evaluation = result.evaluation =
      has_test ? evaluate_split(store, *trained.model, recipe.assign, "test")
               : evaluate_held_out(std::move(trained), recipe.assign, training);
  note_basis(evaluation, *training, *store.session().split("test"));
  if (options.all) {
    if (has_test) evaluation.basis = "held out from a fit on the training split alone";
    training = labelled_documents(store.session());
    result.model = train_model(recipe, training, catalog, probabilities).model;
  }

  const std::int64_t id = save_model(db, options.name, *result.model, !options.figures_only);
  if (evaluation.documents != 0) save_evaluation(db, id, evaluation);
  if (!options.figures_only && evaluation.basis == "model")
    save_predictions(db, id, *result.model, evaluation.ids, evaluation.scores, evaluation.assigned);
  if (const auto input = unlabelled_input(db, *result.model)) inputs.push_back(*input);
  recorder.record(db, run.options(), training->digest(), inputs, search_json(search));
  if (!search.empty()) {
    note("the search is in runs.search; this trains the same model directly: {}",
         run_of(db, model_kind, options.name).command);
  }
  note_abstention(*result.model);
  note_sources(recipe, *result.model);
  note_caveats(evaluation);
  return result;
}

void note_basis(const Evaluation& evaluation, const Dataset& training, const Dataset& test) {
  if (training.rows() == 0) {
    note(
        "the training split has no label, so the model's {}probabilities are rough; fstore audit "
        "--kind "
        "next says what to label first",
        evaluation.documents == 0 ? "accuracy is unknown and its " : "");
  }
  if (evaluation.split == "held-out" && evaluation.documents != 0)
    note("there is no labelled test split, so these figures are from held-out training documents");
  if (const std::size_t copies = evaluation.split == "test" ? count_copies(training, test) : 0)
    note("{} of training texts, which flatters these figures",
         counted(copies, "test text is a copy", "test texts are copies"));
  if (evaluation.split == "test") note_single_examples(training, test);
}

void note_abstention(const Model& model) {
  if (!model.abstention().any()) return;
  note("{}; the figures count a document that gets no label as missed",
       model.abstention().describe(model.decision(), model.categories().size()));
}

void suggest_encoder(Store& store, const Recipe& asked, const Model& model) {
  const std::size_t labels = model.training_ids().size();
  const bool is_default = std::holds_alternative<SvmOptions>(asked.learner) && !asked.features &&
                          asked.matrix.empty() && asked.encoder.empty() && asked.vectors.empty();
  if (!is_default || labels >= std::max<std::size_t>(1000, 20 * model.categories().size())) return;
  TextBatch sample;
  BatchReader(store.db(), model.training_ids().all()).fill(sample);
  note("with only {}, try --encoder {}, which downloads a small pretrained model",
       counted(labels, "labelled text"),
       is_other_language(sample.texts()) ? "multilingual" : "english");
}

void note_categories_without_examples(const Model& model) {
  std::vector<std::string> unseen;
  for (std::size_t i = 0; i < model.categories().size(); ++i) {
    if (model.shares()[i] == 0) unseen.push_back(model.categories()[i]);
  }
  if (!unseen.empty()) {
    note("{} no labelled example yet: {}",
         counted(unseen.size(), "category has", "categories have"), some_of(unseen, 6));
  }
}

Option model_name_option(std::string& name) {
  return text_option("model", "NAME", "The model to use", name);
}

std::shared_ptr<Model> open_model(Store& store, const std::string& name) {
  std::shared_ptr<Model> model = store.session().model(name);
  note_if_stale(store.db(), model_kind, model_named(store.db(), name));
  return model;
}

}  // namespace fstore
