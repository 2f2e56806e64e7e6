#include "model/trials.h"

#include <algorithm>

#include "learn/name_examples.h"
#include "learn/rare_categories.h"

namespace fstore {

Trials::Trials(const Recipe& start, const std::shared_ptr<Dataset>& training,
               const Catalog& catalog)
    : training_(with_name_examples(
          training,
          name_examples(training->labels, start.categories.spelt_as(training->labels.categories)),
          linear_options(start.learner).name_examples.value_or(0))),
      catalog_(catalog),
      folds_(make_folds(*training, 4, start.seed)) {
  for (Fold& fold : folds_) fold.kept = other_rows(training_->rows(), fold.held_out);
}

const SparseMatrix& Trials::matrix_of(const Block& block, const FeaturePlan& plan,
                                      std::size_t fold) {
  FeaturePlan alone{{block}, plan.weighting, plan.min_documents};
  alone.blocks[0].weight = 1;
  for (const auto& known : counted_) {
    if (known->plan == alone && (!block.novel || known->fold == fold)) return known->matrix;
  }
  const auto chosen_on = block.novel ? subset(training_, folds_[fold].kept) : training_;
  const Vocabulary vocabulary(fit_vocabulary(alone, *chosen_on));
  counted_.push_back(
      std::make_unique<Counted>(Counted{alone, fold, vectorize(vocabulary, *training_)}));
  return counted_.back()->matrix;
}

SparseMatrix Trials::matrix_of(const FeaturePlan& plan, std::size_t fold) {
  std::vector<const SparseMatrix*> blocks;
  std::size_t columns = 0;
  for (const Block& block : plan.blocks)
    columns += blocks.emplace_back(&matrix_of(block, plan, fold))->columns();

  // Drop terms that are too rare in the fold's training rows, as a real fit on them would.
  std::vector<std::vector<std::uint32_t>> frequencies(blocks.size());
  parallel_for(blocks.size(),
               [&](std::size_t i) { frequencies[i] = blocks[i]->column_sizes(folds_[fold].kept); });

  return {training_->rows(), columns, [&](std::size_t row, std::vector<Entry>& entries) {
            const std::size_t row_start = entries.size();
            std::uint32_t first_column = 0;
            for (std::size_t i = 0; i < blocks.size(); ++i) {
              const std::size_t start = entries.size();
              std::size_t end = start;
              entries.resize(start + (*blocks[i])[row].size());
              for (const Entry cell : (*blocks[i])[row]) {
                entries[end] = {first_column + cell.column, cell.value};
                end += frequencies[i][cell.column] >= plan.min_documents ? 1 : 0;
              }
              entries.resize(end);
              normalise_block(std::span(entries).subspan(start), plan.weighting,
                              plan.blocks[i].weight);
              first_column += blocks[i]->columns();
            }
            normalise_block(std::span(entries).subspan(row_start), plan.weighting);
          }};
}

void Trials::try_fold(const Recipe& recipe, const Trial& start, Trial& trial) {
  const std::size_t fold = trial.scores.size();
  Grid<float>& duals =
      trial.duals.emplace_back(fold < start.duals.size() ? start.duals[fold] : Grid<float>());
  const Examples examples{matrix_of(plan_features(recipe, training_, catalog_), fold),
                          training_->labels};
  trial.scores.push_back(
      make_learner(recipe.learner, recipe.seed)->score_held_out(examples, folds_[fold], duals));
}

Metrics Trials::measure(const Recipe& recipe, const Trial& trial, std::size_t folds) const {
  Indices rows;
  for (const Fold& fold : std::span(folds_).first(folds))
    rows.insert(rows.end(), fold.held_out.begin(), fold.held_out.end());
  Scores scores(rows.size(), training_->labels.categories.size());
  auto next = scores.cells().begin();
  for (const Scores& fold : std::span(trial.scores).first(folds))
    next = std::ranges::copy(fold.cells(), next).out;
  const Labels truth = training_->labels.select(rows);
  fit_adjustment(linear_options(recipe.learner).adjustment, scores, truth,
                 rarities(training_->labels));
  const Decision decision(fit_decision(scores, truth, training_->labels, 0));
  return evaluate(scores, decision.assign_all(scores), truth);
}

}  // namespace fstore
