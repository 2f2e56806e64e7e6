#include "learn/calibration.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "base/parallel.h"
#include "base/random.h"
#include "evaluate/ranking.h"

namespace fstore {

namespace {

using Vector3 = Eigen::Vector3d;
using Matrix = Eigen::Matrix3d;

constexpr int slopes = 2;
constexpr std::size_t most_rows = 20000;  // ample for the three coefficients of the other labels

// The priors. The coefficients are in units of the scores' spread, so that their prior means the
// same for every learner.
constexpr double coefficient_variance = 10;
constexpr double intercept_variance = 0.3;

// Future documents differ from the training set more than held-out ones do. This drift adds a fixed
// variance to the log odds, whatever the size of the training set.
constexpr double drift_variance = 0.3;

/// A document's scores, each measured against its strongest rival. There must be at least one.
class Margins {
 public:
  explicit Margins(std::span<const double> scores) : scores_(scores) {
    const Indices top = best_positions(scores, 2);
    best_ = top.front();
    runner_up_ = top.back();
  }

  std::uint32_t best() const { return best_; }
  std::uint32_t runner_up() const { return runner_up_; }

  Vector3 inputs(std::size_t label) const {
    const double gap = scores_[label] - scores_[label == best_ ? runner_up_ : best_];
    return {scores_[label], std::copysign(std::sqrt(std::abs(gap)), gap), 1};
  }

 private:
  std::span<const double> scores_;
  std::uint32_t best_;
  std::uint32_t runner_up_;
};

double sigmoid(double log_odds) { return 1 / (1 + std::exp(-std::max(log_odds, -700.0))); }

struct Observation {
  Vector3 inputs;
  std::uint32_t category;
  bool right;
  double weight = 1;  // the number of labels that it stands for
};

/// The observations for labels other than each document's best. False labels at or below `floor`
/// are subsampled: at most one per document is drawn, and weighted to represent them all.
std::vector<Observation> other_labels(const Scores& scores, const Labels& truth, double floor) {
  std::vector<Observation> drawn;
  Random random(0);
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    if (random.below(scores.rows()) >= most_rows) continue;
    const auto own = scores[row];
    const Margins margins(own);
    const auto add = [&](std::uint32_t label, bool right, double weight) {
      if (label != margins.best()) drawn.push_back({margins.inputs(label), label, right, weight});
    };
    for (const std::uint32_t label : truth.of_row[row]) add(label, true, 1);
    const std::size_t chosen = random.below(own.size());
    for (std::uint32_t label = 0; label < own.size(); ++label) {
      const bool high = own[label] > floor;
      if ((high || label == chosen) && !truth.has(row, label))
        add(label, false, high ? 1 : own.size());
    }
  }
  return drawn;
}

struct Quadratic {
  double loss;
  Vector3 gradient;
  Matrix hessian;
};

struct Prior {
  Vector3 mean;
  Matrix precision;
};

Prior prior_for(std::span<const Observation> observations, double natural_threshold) {
  double squares = 0;
  for (const Observation& one : observations)
    squares += (one.inputs[0] - natural_threshold) * (one.inputs[0] - natural_threshold);
  const double spread = squares > 0 ? std::sqrt(squares / observations.size()) : 1;
  // Turns a, b and c into the coefficients of scores that are centred and divided by their spread.
  const Matrix standardise{{spread, 0, 0}, {0, std::sqrt(spread), 0}, {natural_threshold, 0, 1}};
  return {{1.5 / spread, 1 / std::sqrt(spread), -1.5 * natural_threshold / spread},
          standardise.transpose() * standardise / coefficient_variance};
}

/// The negative log posterior, and its derivatives.
Quadratic expand(std::span<const Observation> observations, const Vector3& at, const Prior& prior) {
  const Vector3 pull = prior.precision * (at - prior.mean);
  Quadratic sum{pull.dot(at - prior.mean) / 2, pull, prior.precision};
  for (const auto& [inputs, category, right, weight] : observations) {
    const double log_odds = at.dot(inputs);
    const double tail = std::exp(-std::abs(log_odds));
    const double p = (log_odds > 0 ? 1 : tail) / (1 + tail);
    sum.loss += weight * (std::log(1 + tail) + std::max(right ? -log_odds : log_odds, 0.0));
    sum.gradient += weight * (right ? p - 1 : p) * inputs;
    sum.hessian.noalias() += (weight * p * (1 - p) * inputs) * inputs.transpose();
  }
  return sum;
}

/// Finds the mode by Newton's method with step halving, holding at 0 any slope that would go below
/// it. The covariance is Laplace's approximation: the inverse of the curvature at the mode.
Calibration::Posterior fit_curve(std::span<const Observation> observations, const Prior& prior) {
  Vector3 at = prior.mean;
  Quadratic here = expand(observations, at, prior);
  bool improved = true;
  for (int iteration = 0; iteration < 50 && improved; ++iteration) {
    Quadratic free = here;
    for (int i = 0; i < slopes; ++i) {
      if (at[i] > 0 || here.gradient[i] <= 0) continue;
      free.hessian.row(i) = Vector3::Unit(i);
      free.hessian.col(i) = Vector3::Unit(i);
      free.gradient[i] = 0;
    }
    Vector3 step = free.hessian.ldlt().solve(free.gradient);
    if (step.dot(free.gradient) < 1e-2) break;
    improved = false;
    for (int halvings = 0; halvings < 30 && !improved; ++halvings, step /= 2) {
      Vector3 next = at - step;
      next.head<slopes>() = next.head<slopes>().cwiseMax(0);
      const Quadratic there = expand(observations, next, prior);
      improved = there.loss < here.loss;
      if (!improved) continue;
      at = next;
      here = there;
    }
  }
  Calibration::Posterior posterior{};
  Vector3::Map(posterior.mean.data()) = at;
  Matrix::Map(posterior.covariance.data()) = here.hessian.ldlt().solve(Matrix::Identity());
  return posterior;
}

/// Fits the intercept of each category that is observed, with the curve held fixed.
void fit_intercepts(std::span<const Observation> observations, const Calibration::Curve& curve,
                    std::span<Calibration::Category> categories) {
  for (int iteration = 0; iteration < 6; ++iteration) {
    std::vector<double> residuals(categories.size());
    std::vector<double> curvatures(categories.size());
    for (const auto& [inputs, category, right, weight] : observations) {
      const double p = sigmoid(Vector3(curve.data()).dot(inputs) + categories[category].intercept);
      residuals[category] += right ? 1 - p : -p;
      curvatures[category] += p * (1 - p);
    }
    for (std::size_t c = 0; c < categories.size(); ++c) {
      if (curvatures[c] == 0) continue;
      const double variance = 1 / (curvatures[c] + 1 / intercept_variance);
      const double step = variance * (residuals[c] - categories[c].intercept / intercept_variance);
      categories[c].intercept += std::clamp(step, -1.0, 1.0);  // a longer step may overshoot
      categories[c].variance = variance;
    }
  }
}

Parts fit_best_labels(const Scores& scores, const Labels& truth, std::span<const double> rarities,
                      double natural_threshold) {
  std::vector<Observation> observations(scores.rows());
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    const Margins margins(scores[row]);
    const std::uint32_t best = margins.best();
    observations[row] = {margins.inputs(best), best, truth.has(row, best)};
  }
  const Prior prior = prior_for(observations, natural_threshold);

  std::vector<Calibration::Category> categories;
  for (const double rarity : rarities)
    categories.push_back({rarity > 0 ? 1U : 0U, 0, static_cast<float>(intercept_variance)});
  const auto is_common = [&](const Observation& one) { return rarities[one.category] == 0; };
  const std::span rare(std::stable_partition(observations.begin(), observations.end(), is_common),
                       observations.end());
  std::vector<Calibration::Posterior> posteriors;
  for (const auto group : {std::span(observations).first(scores.rows() - rare.size()), rare}) {
    posteriors.push_back(fit_curve(group, prior));
    fit_intercepts(group, posteriors.back().mean, categories);
  }
  for (Calibration::Category& category : categories) category.variance += drift_variance;

  Parts parts;
  parts.put("posteriors", std::move(posteriors));
  parts.put("intercepts", std::move(categories));
  return parts;
}

}  // namespace

Calibration::Calibration(const Parts& parts)
    : common_(parts.get<Common>("calibration")[0]),
      posteriors_(optional_items<Posterior>(parts, "posteriors")),
      categories_(optional_items<Category>(parts, "intercepts")) {}

void Calibration::apply(std::span<const double> scores, std::uint32_t best_category, double ceiling,
                        bool single_label, std::span<double> out) const {
  const Margins margins(scores);
  const Vector3 inputs = margins.inputs(margins.best());
  double log_odds = Vector3(common_.best.data()).dot(inputs);
  if (!categories_.empty()) {
    if (best_category >= categories_.size()) damaged_model();
    const Category own = categories_[best_category];
    if (own.posterior >= posteriors_.size()) damaged_model();
    const auto& [mean, covariance] = posteriors_[own.posterior];
    const double variance = inputs.dot(Matrix(covariance.data()) * inputs) + own.variance;
    log_odds = (Vector3(mean.data()).dot(inputs) + own.intercept) /
               std::sqrt(1 + std::numbers::pi / 8 * variance);
  }
  double top = sigmoid(log_odds);
  top = std::min({top, 0.5 + common_.excess * (top - 0.5), ceiling});

  double rest = 0;
  for (std::size_t label = 0; label < scores.size(); ++label) {
    rest += out[label] = label == margins.best()
                             ? 0
                             : sigmoid(Vector3(common_.others.data()).dot(margins.inputs(label)));
  }
  if (single_label) {
    // If necessary, raise the best label's probability so that the runner-up's does not exceed it.
    const double second = out[margins.runner_up()];
    top = rest > 0 ? std::max(top, second / (second + rest)) : 1;
    for (double& probability : out) probability = ratio(probability, rest) * (1 - top);
  }
  for (double& probability : out) probability = std::min(probability, top);
  out[margins.best()] = top;
}

Parts fit_calibration(const Scores& scores, const Labels& truth, std::span<const double> rarities,
                      double floor, double natural_threshold) {
  Parts parts;
  Calibration::Common common{};
  alongside([&] { parts = fit_best_labels(scores, truth, rarities, natural_threshold); },
            [&] {
              const std::vector<Observation> others = other_labels(scores, truth, floor);
              common.others = fit_curve(others, prior_for(others, natural_threshold)).mean;
            });
  parts.put("calibration", std::vector{common});
  return parts;
}

}  // namespace fstore
