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

/// Soft k-means, in which each vector is shared among the centroids by a softmax.
class SoftClusters {
 public:
  SoftClusters(const Grid<float>& sums, std::span<const std::uint32_t> sizes, MatrixView vectors)
      : sums_(sums), vectors_(vectors), centroids_(sums) {
    for (const double size : sizes) priors_.push_back(std::log(size + 0.5));
  }

  /// Calls `visit(row, log_odds)` for each vector, with an entry for each category.
  template <class Visit>
  void each_row(Visit visit) const {
    constexpr double sharpness = 30;
    std::vector<double> log_odds(sums_.rows());
    each_row_of_cosines(vectors_, centroids_, [&](std::size_t row, std::span<const float> own) {
      for (std::size_t i = 0; i < own.size(); ++i) log_odds[i] = sharpness * own[i] + priors_[i];
      visit(row, log_odds);
    });
  }

  void move() {
    constexpr double negligible = 7;  // a share under exp(-7) of the largest
    constexpr float examples_worth = 4;
    constexpr float half_trusted = 30;  // vectors
    Grid<float> attracted(sums_.rows(), sums_.columns());
    std::vector<float> counts(sums_.rows());
    std::vector<std::pair<std::size_t, float>> shares;
    each_row([&](std::size_t row, const std::vector<double>& log_odds) {
      const double best = std::ranges::max(log_odds);
      float total = 0;
      shares.clear();
      for (std::size_t category = 0; category < log_odds.size(); ++category) {
        const double lag = best - log_odds[category];
        if (lag < negligible) total += shares.emplace_back(category, std::exp(-lag)).second;
      }
      for (const auto& [category, share] : shares) {
        add_scaled(attracted[category], vectors_.slice(row, 1).cells, share / total);
        counts[category] += share / total;
      }
    });
    centroids_ = sums_;
    for (std::size_t category = 0; category < counts.size(); ++category) {
      add_scaled(centroids_[category], attracted[category].data(),
                 examples_worth / (counts[category] + half_trusted));
    }
  }

 private:
  const Grid<float>& sums_;
  MatrixView vectors_;
  Grid<float> centroids_;
  std::vector<double> priors_;
};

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

std::vector<Indices> pseudo_labels(const Grid<float>& sums, std::span<const std::uint32_t> sizes,
                                   MatrixView unlabelled) {
  SoftClusters clusters(sums, sizes, unlabelled);
  for (int round = 0; round < 5; ++round) clusters.move();

  std::vector<Indices> members(sums.rows());
  std::vector<double> leads(unlabelled.rows);
  clusters.each_row([&](std::size_t row, const std::vector<double>& log_odds) {
    const Indices top = best_positions(log_odds, 2);
    leads[row] = log_odds[top.front()] - log_odds[top.back()];
    members[top.front()].push_back(row);
  });
  for (Indices& rows : members) {
    std::ranges::stable_sort(rows, std::greater(), [&](std::uint32_t row) { return leads[row]; });
    rows.resize(rows.size() * 6 / 10);
  }
  return members;
}

}  // namespace fstore
