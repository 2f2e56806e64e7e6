#include "model/encoder_choice.h"

#include <algorithm>
#include <cmath>

#include "learn/centroids.h"
#include "learn/stacking.h"
#include "model/fit_meaning.h"

namespace fstore {

namespace {

constexpr std::size_t fewest_labels_to_choose = 20;
constexpr std::size_t most_labels_to_choose = 1000;

/// Each document's log loss under a nearest-centroid classifier that was fitted without it.
std::vector<double> held_out_losses(const Embedder& embedder, const Dataset& sample,
                                    const Recipe& recipe) {
  const VectorExamples examples(
      embedder, sample,
      name_examples(sample.labels, recipe.categories.spelt_as(sample.labels.categories)));
  const std::size_t categories = sample.labels.categories.size();
  Scores by_cosine(sample.rows(), categories);
  Scores by_size(sample.rows(), categories);
  for (const Fold& fold : make_folds(sample, 10, recipe.seed)) {
    const Indices kept = examples.labelled_without(fold.held_out);
    const std::vector<std::uint32_t> sizes = examples.labels.select(kept).sizes();
    const Scores own = cosines(MatrixView::of(examples.vectors.select(fold.held_out)),
                               vector_sums(examples.vectors, examples.labels, kept));
    for (std::size_t i = 0; i < own.rows(); ++i) {
      std::ranges::copy(own[i], by_cosine[fold.held_out[i]].begin());
      std::ranges::transform(sizes, by_size[fold.held_out[i]].begin(), [&](std::uint32_t size) {
        return std::log((size + 1.0) / (kept.size() + 2.0));
      });
    }
  }
  const Scores members[] = {std::move(by_cosine), std::move(by_size)};
  return stack(members, sample.labels, sample.labels.single(), {10, 1}, 10).losses;
}

/// Whether the second losses are lower than the first by more than one standard error.
bool is_clearly_lower(const std::vector<double>& first, const std::vector<double>& second) {
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    sum += first[i] - second[i];
    squares += (first[i] - second[i]) * (first[i] - second[i]);
  }
  return sum > std::sqrt(squares);
}

}  // namespace

std::optional<Embedder> choose_embedder(const Recipe& recipe,
                                        const std::shared_ptr<Dataset>& training,
                                        const Catalog& catalog) {
  if (catalog.embedder) return catalog.embedder;
  if (!recipe.vectors.empty()) return Embedder::of_view(recipe.vectors);
  if (recipe.encoder.empty()) return std::nullopt;
  if (recipe.encoder != "english") return catalog.encoder(recipe.encoder);

  const Embedder for_topics = catalog.encoder("all-MiniLM-L6-v2");
  if (training->rows() < fewest_labels_to_choose) return for_topics;
  const Embedder for_sentiment = catalog.encoder("intfloat/e5-small-v2");
  Indices rows = all_rows(training->rows());
  std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return training->text_hashes[row]; });
  rows.resize(std::min(rows.size(), most_labels_to_choose));
  std::ranges::sort(rows);
  const std::shared_ptr<Dataset> sample = subset(training, std::move(rows));
  const std::vector<double> losses = held_out_losses(for_topics, *sample, recipe);
  return is_clearly_lower(losses, held_out_losses(for_sentiment, *sample, recipe)) ? for_sentiment
                                                                                   : for_topics;
}

}  // namespace fstore
