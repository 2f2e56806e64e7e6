#include "learn/centroids.h"

#include <algorithm>
#include <cmath>

#include "base/monitor.h"
#include "base/vector_code.h"
#include "evaluate/ranking.h"

namespace fstore {

namespace {

FSTORE_VECTOR_CODE void add_scaled(std::span<float> sum, const float* vector, float factor) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * vector[i];
}

/// Calls `visit(row, cosines)` for each vector in turn, without holding all their cosines.
template <class Visit>
void each_row_of_cosines(MatrixView vectors, Grid<float> sums, Visit visit) {
  constexpr std::size_t step = 128;
  for (std::size_t category = 0; category < sums.rows(); ++category) normalise(sums[category]);
  const Grid<float> centroids = padded_transpose(MatrixView::of(sums));
  Grid<float> products(step, centroids.columns());
  for (std::size_t first = 0; first < vectors.rows; first += step) {
    check_cancelled();
    const std::size_t count = std::min(step, vectors.rows - first);
    multiply(vectors.slice(first, count), MatrixView::of(centroids), products);
    for (std::size_t i = 0; i < count; ++i) visit(first + i, products[i].first(sums.rows()));
  }
}

/// One round of soft k-means: each vector is shared among the centroids by softmax(30·cosine).
Grid<float> moved(const Grid<float>& current, Grid<float> anchors, MatrixView unlabelled) {
  constexpr float sharpness = 30;
  constexpr float negligible = 7;  // a share under exp(-7) of the largest
  constexpr float examples_worth = 4;
  Grid<float> attracted(anchors.rows(), anchors.columns());
  std::vector<float> counts(anchors.rows());
  std::vector<std::pair<std::size_t, float>> shares;
  each_row_of_cosines(unlabelled, current, [&](std::size_t row, std::span<const float> own) {
    const float best = std::ranges::max(own);
    float total = 0;
    shares.clear();
    for (std::size_t category = 0; category < own.size(); ++category) {
      const float lag = sharpness * (best - own[category]);
      if (lag < negligible) total += shares.emplace_back(category, std::exp(-double{lag})).second;
    }
    for (const auto& [category, share] : shares) {
      add_scaled(attracted[category], unlabelled.slice(row, 1).cells, share / total);
      counts[category] += share / total;
    }
  });
  for (std::size_t category = 0; category < anchors.rows(); ++category) {
    add_scaled(anchors[category], attracted[category].data(),
               examples_worth / (counts[category] + 1));
  }
  return anchors;
}

}  // namespace

Grid<float> vector_sums(const Grid<float>& vectors, const Labels& labels, const Indices& rows) {
  Grid<float> sums(labels.categories.size(), vectors.columns());
  for (const std::uint32_t row : rows) {
    for (const std::uint32_t category : labels.of_row[row])
      add_scaled(sums[category], vectors[row].data(), 1);
  }
  return sums;
}

Scores cosines(MatrixView vectors, Grid<float> sums) {
  Scores scores(vectors.rows, sums.rows());
  each_row_of_cosines(vectors, std::move(sums), [&](std::size_t row, std::span<const float> own) {
    std::ranges::copy(own, scores[row].begin());
  });
  return scores;
}

std::vector<Indices> pseudo_labels(const Grid<float>& sums, MatrixView unlabelled) {
  Grid<float> centroids = sums;
  for (int round = 0; round < 5; ++round) centroids = moved(centroids, sums, unlabelled);

  std::vector<Indices> members(sums.rows());
  std::vector<double> leads(unlabelled.rows);
  std::vector<double> scores;
  each_row_of_cosines(unlabelled, centroids, [&](std::size_t row, std::span<const float> own) {
    scores.assign(own.begin(), own.end());
    const Indices top = best_positions(scores, 2);
    leads[row] = scores[top.front()] - scores[top.back()];
    members[top.front()].push_back(row);
  });
  for (Indices& rows : members) {
    std::ranges::stable_sort(rows, std::greater(), [&](std::uint32_t row) { return leads[row]; });
    rows.resize(rows.size() * 6 / 10);
  }
  return members;
}

}  // namespace fstore
