#include "model/evaluation.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <iterator>

#include "base/monitor.h"

namespace fstore {

namespace {

/// Kish's design effect, if the copies of a text are all right or all wrong.
double typical_copies(std::span<const std::uint64_t> text_hashes) {
  boost::unordered_flat_map<std::uint64_t, double> counts(text_hashes.size());
  double squares = 0;
  for (const std::uint64_t hash : text_hashes) squares += 2 * counts[hash]++ + 1;
  return text_hashes.empty() ? 1 : squares / text_hashes.size();
}

}  // namespace

void Evaluation::measure(const Dataset& scored, std::vector<std::string> categories) {
  documents = scored.rows();
  ids = scored.ids;
  text_hashes = scored.text_hashes;
  data_digest = scored.digest();
  const std::size_t known = categories.size();
  std::ranges::set_difference(scored.labels.used_categories(), std::vector(categories),
                              std::back_inserter(categories));
  truth = scored.labels.restricted_to(std::move(categories));
  unseen_labels =
      std::ranges::count_if(truth.of_row.items, [&](auto label) { return label >= known; });
  metrics = evaluate(scores, assigned, truth);
  metrics.copies = typical_copies(text_hashes);
}

Metrics Evaluation::metrics_of(const Indices& rows) const {
  Metrics some = evaluate(scores.select(rows), assigned.select(rows), truth.select(rows));
  std::vector<std::uint64_t> hashes;
  hashes.reserve(rows.size());
  for (const std::uint32_t row : rows) hashes.push_back(text_hashes[row]);
  some.copies = typical_copies(hashes);
  return some;
}

Ragged<std::uint32_t> assign_labels(const Model& model, Assign assign, const Scores& scores) {
  return assign == Assign::proportional ? assign_proportionally(scores, model.shares())
                                        : model.assign_all(scores);
}

std::shared_ptr<Dataset> documents_with_truth(const Model& model,
                                              std::shared_ptr<Dataset> documents) {
  if (!model.decision().single_label()) return documents;
  Indices labelled = all_rows(documents->rows());
  std::erase_if(labelled, [&](std::uint32_t row) { return documents->labels.of_row[row].empty(); });
  return labelled.size() == documents->rows() ? documents : subset(documents, labelled);
}

Evaluation evaluate_model(const Model& model, Assign assign, std::shared_ptr<Dataset> documents) {
  documents = documents_with_truth(model, std::move(documents));
  // Not an initialiser: if that throws, GCC 12 destroys the members before it twice.
  Evaluation evaluation;
  evaluation.scores = model.score(*documents);
  evaluation.assigned = assign_labels(model, assign, evaluation.scores);
  evaluation.measure(*documents, model.categories());
  return evaluation;
}

Evaluation evaluate_held_out(Trained trained, Assign assign,
                             const std::shared_ptr<Dataset>& training) {
  Evaluation evaluation{"held-out", "training documents, each scored by a fit that did not see it"};
  evaluation.scores = std::move(trained.held_out_scores);
  evaluation.assigned = assign_labels(*trained.model, assign, evaluation.scores);
  evaluation.measure(*subset(training, trained.held_out), trained.model->categories());
  return evaluation;
}

void FoldFit::copy_scores_to(Scores& pooled) const {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t c = 0; c < positions.size(); ++c) pooled[rows[i]][positions[c]] = scores[i][c];
  }
}

void fit_folds(const Recipe& recipe, const std::shared_ptr<Dataset>& training,
               const Catalog& catalog, std::size_t folds, const Indices& distrusted,
               const std::function<void(FoldFit)>& visit, std::optional<std::uint32_t> seed) {
  Progress progress("cross-validating", folds);
  const std::vector<Fold> dealt = make_folds(*training, folds, seed.value_or(recipe.seed));
  if (dealt.size() < folds) fail("there are too few distinct training texts for {} folds", folds);
  for (const Fold& fold : dealt) {
    Indices kept;
    std::ranges::set_difference(fold.kept, distrusted, std::back_inserter(kept));
    FoldFit fit{fold.held_out,
                train_model(recipe, subset(training, kept), catalog, Probabilities::unused).model};
    for (const std::string& name : fit.model->categories())
      fit.positions.push_back(find_category(training->labels.categories, name));
    fit.scores = fit.model->score(*subset(training, fold.held_out));
    visit(std::move(fit));
    progress.advance();
  }
}

}  // namespace fstore
