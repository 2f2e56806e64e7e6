#include "model/held_out.h"

#include <algorithm>
#include <iterator>

#include "features/vectorizer.h"
#include "learn/rare_categories.h"

namespace fstore {

namespace {

/// Drops the terms that are too rare in the fold's training rows, `kept`. With few documents, those
/// terms would make held-out scores smaller than the scores of new texts.
SparseMatrix without_rare_terms(const SparseMatrix& matrix, const Indices& kept,
                                const FeaturePlan& plan) {
  if (plan.blocks.empty()) return matrix;
  const std::vector<std::uint32_t> frequencies = matrix.column_sizes(kept);
  return {matrix.rows(), matrix.columns(), [&](std::size_t row, std::vector<Entry>& entries) {
            const std::size_t start = entries.size();
            std::ranges::copy_if(matrix[row], std::back_inserter(entries), [&](Entry entry) {
              return frequencies[entry.column] >= plan.min_documents;
            });
            normalise_block(std::span(entries).subspan(start), plan.weighting);
          }};
}

}  // namespace

void HeldOutFit::place(const Scores& own, const Indices& fold, Scores& all) const {
  for (std::size_t i = 0; i < own.rows(); ++i)
    std::ranges::copy(own[i], all[std::ranges::lower_bound(rows, fold[i]) - rows.begin()].begin());
}

HeldOutFit fit_with_folds(const Learner& learner, const Examples& examples, const Dataset& training,
                          const FeaturePlan& plan, std::uint32_t seed) {
  HeldOutFit result;
  for (Fold& fold : make_folds(training, 4, seed)) {
    if (enough_held_out(training.labels, result.rows)) break;
    result.rows.insert(result.rows.end(), fold.held_out.begin(), fold.held_out.end());
    result.folds.push_back(std::move(fold.held_out));
  }
  const auto holding_out = [&](const Indices& rows) {
    return Fold{other_rows(examples.matrix.rows(), rows), rows};
  };
  if (result.folds.size() == 1) {
    Fit fit = learner.fit_with_holdout(examples, holding_out(result.rows));
    result.classifier = std::move(fit.parts);
    result.scores = std::move(fit.held_out);
    return result;
  }

  std::ranges::sort(result.rows);
  result.scores = Scores(result.rows.size(), training.labels.categories.size());
  for (const Indices& rows : result.folds) {
    const Fold fold = holding_out(rows);
    Grid<float> no_state;
    const Examples fewer{without_rare_terms(examples.matrix, fold.kept, plan), examples.labels};
    result.place(learner.score_held_out(fewer, fold, no_state), rows, result.scores);
  }
  result.classifier = learner.fit(examples);
  return result;
}

std::vector<float> familiarities_as_if_new(const FeaturePlan& plan, const Vocabulary& vocabulary,
                                           const SparseMatrix& matrix, const Indices& rows,
                                           std::span<const float> familiarities) {
  if (vocabulary.groups().empty()) return {};
  const Vocabulary::Group& group = vocabulary.groups()[0];
  if (group.length != 1 || plan.blocks[group.block].selection) return {};

  // The words of a row come before its other features.
  const auto words_of = [&](std::size_t row) {
    return SparseRow(matrix[row].begin(),
                     std::ranges::partition_point(matrix[row], [&](Entry entry) {
                       return entry.column < group.ngrams.size();
                     }));
  };
  std::vector<std::uint32_t> frequencies(group.ngrams.size());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (const Entry word : words_of(row)) ++frequencies[word.column];
  }
  std::vector<float> result;
  for (const std::uint32_t row : rows) {
    float known = 0;
    float still_known = 0;
    for (const Entry word : words_of(row)) {
      const float amount = information(vocabulary, word.column);
      known += amount;
      still_known += frequencies[word.column] > plan.min_documents ? amount : 0;
    }
    result.push_back(familiarities[row] * (known > 0 ? still_known / known : 1));
  }
  return result;
}

}  // namespace fstore
