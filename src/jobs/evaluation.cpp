#include "jobs/evaluation.h"

#include <algorithm>
#include <iterator>

#include "base/progress.h"
#include "base/strings.h"
#include "evaluate/folds.h"
#include "jobs/recipe.h"
#include "read/names.h"

namespace fstore {

void Evaluation::judge(const Dataset& documents, std::vector<std::string> categories) {
  ids = documents.ids;
  data_digest = documents.digest();
  truth = documents.labels.restricted_to(std::move(categories));
  unseen_labels = documents.labels.of_row.items.size() - truth.of_row.items.size();
  metrics = evaluate(scores, assigned, truth);
}

Ragged<std::uint32_t> assign_labels(const Model& model, const Options& recipe,
                                    const Scores& scores) {
  return recipe.text(option::assign) == "proportional"
             ? assign_proportionally(scores, model.shares())
             : model.decision().assign_all(scores);
}

Evaluation evaluate_split(Session& session, const Model& model, const Options& recipe,
                          const std::string& split) {
  std::shared_ptr<Dataset> documents = session.split(split);
  if (model.decision().single_label()) {
    Indices labelled = all_rows(documents->rows());
    std::erase_if(labelled,
                  [&](std::uint32_t row) { return documents->labels.of_row[row].empty(); });
    if (labelled.size() != documents->rows()) documents = subset(documents, labelled);
  }
  if (documents->labels.of_row.items.empty()) {
    fail(
        "the split '{}' has no labelled documents; "
        "see fstore info, or cross-validate with eval --folds 5",
        split);
  }
  Evaluation evaluation{split};
  evaluation.scores = model.score(*documents);
  evaluation.assigned = assign_labels(model, recipe, evaluation.scores);
  evaluation.judge(*documents, model.categories());
  return evaluation;
}

std::string split_to_evaluate(const Options& options) {
  return reading::normal_split(options.text(option::evaluated_split));
}

Evaluation score_split(Job& job, const std::string& name, const Options& recipe) {
  const std::shared_ptr<Model> model = job.session().model(name);
  note_if_stale(job, model_kind, name);
  Evaluation evaluation =
      evaluate_split(job.session(), *model, recipe, split_to_evaluate(job.options));
  const auto learnt = model->training_ids().all();
  const std::size_t seen = std::ranges::count_if(
      evaluation.ids, [&](std::int64_t id) { return std::ranges::binary_search(learnt, id); });
  if (seen != 0) {
    job.note(fmt::format("the model '{}' learnt from {} of these, so the figures flatter it", name,
                         counted(seen, "document")));
  }
  return evaluation;
}

void FoldFit::copy_scores_to(Scores& pooled) const {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t c = 0; c < positions.size(); ++c) pooled[rows[i]][positions[c]] = scores[i][c];
  }
}

std::shared_ptr<Model> fit_recipe(Session& session, const Options& recipe) {
  std::vector<RunInput> inputs;
  Recipe made = make_recipe(session, recipe, inputs);
  made.hold_out = labels_need_holdout(recipe);
  return train_model(made, *session.training()).model;
}

void fit_folds(Session& session, const Options& recipe, std::size_t folds,
               const Indices& distrusted, const std::function<void(FoldFit)>& visit) {
  const std::shared_ptr<Dataset> all = session.training();
  Progress progress("cross-validating", folds);
  const auto dealt = stratified_folds(all->labels, all->text_hashes, folds, seed_of(recipe));
  if (std::ranges::count(dealt, Indices()) != 0)
    fail("there are too few distinct training texts for {} folds", folds);
  for (const Indices& fold : dealt) {
    Indices unseen;
    std::ranges::set_union(fold, distrusted, std::back_inserter(unseen));
    const Session::StandIn rest(session, subset(all, other_rows(all->rows(), unseen)));
    FoldFit fit{fold, fit_recipe(session, recipe)};
    for (const std::string& name : fit.model->categories())
      fit.positions.push_back(find_category(all->labels.categories, name));
    fit.scores = fit.model->score(*subset(all, fold));
    visit(std::move(fit));
    progress.advance();
  }
}

Evaluation cross_validate(Session& session, const Options& recipe, std::size_t folds) {
  constexpr double never = -1e9;  // the score of a category that a fold's training documents lack
  const std::shared_ptr<Dataset> all = session.training();
  const std::vector<std::string>& categories = all->labels.categories;
  Evaluation evaluation{fmt::format("cv{}", folds), "cross-validation on the training split"};
  evaluation.scores = Scores(all->rows(), categories.size(), never);
  std::vector<Indices> assigned(all->rows());

  fit_folds(session, recipe, folds, {}, [&](const FoldFit& fit) {
    const Ragged<std::uint32_t> labels = assign_labels(*fit.model, recipe, fit.scores);
    fit.copy_scores_to(evaluation.scores);
    for (std::size_t i = 0; i < fit.rows.size(); ++i) {
      for (const std::uint32_t label : labels[i])
        assigned[fit.rows[i]].push_back(fit.positions[label]);
    }
  });
  for (const Indices& labels : assigned) evaluation.assigned.add_row(labels);
  evaluation.judge(*all, categories);
  return evaluation;
}

void note_caveats(const Job& job, const Evaluation& evaluation) {
  constexpr std::size_t few = 20;
  if (evaluation.ids.empty()) {
    job.note("there are too few documents to hold any out, so there are no figures");
  } else if (evaluation.ids.size() < few) {
    job.note(fmt::format("these figures rest on only {}, so they say little",
                         counted(evaluation.ids.size(), "document")));
  }
  if (evaluation.unseen_labels == 0) return;
  job.note(
      fmt::format("{} of a category that the model does not know, and in none of these figures",
                  counted(evaluation.unseen_labels, "label is", "labels are")));
}

}  // namespace fstore
