#include "learn/calibration.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/parallel.h"
#include "base/random.h"
#include "evaluate/ranking.h"

namespace fstore {

namespace {

using Vector = Eigen::Vector3d;
using Matrix = Eigen::Matrix3d;

constexpr int slopes = 2;
constexpr std::size_t most_rows = 20000;  // ample for six coefficients
constexpr double prior_strength = 0.1;

// Held-out documents resemble the training ones more than later documents will, so the best label's
// log odds are scaled down. With the last 30% of four corpora's training splits standing in for
// those, the best factors were between 0.8 and 0.95.
constexpr double caution = 0.9;

/// Log odds that are known only to a variance v are worth 1 / √(1 + πv/8) of their value (MacKay,
/// 1992). Three coefficients fitted on n documents, nine in ten of them right, leave v near 30 / n.
/// The prior counts as four documents.
double moderation(std::size_t documents) { return 1 / std::sqrt(1 + 12.0 / (documents + 4)); }

/// A document's scores, each measured against its strongest rival. There must be at least one.
class Contest {
 public:
  explicit Contest(std::span<const double> scores) : scores_(scores) {
    const Indices top = best_positions(scores, 2);
    winner_ = top.front();
    runner_up_ = top.back();
  }

  std::size_t winner() const { return winner_; }
  std::size_t runner_up() const { return runner_up_; }

  Vector evidence(std::size_t label) const {
    const double gap = scores_[label] - scores_[label == winner_ ? runner_up_ : winner_];
    return {scores_[label], std::copysign(std::sqrt(std::abs(gap)), gap), 1};
  }

 private:
  std::span<const double> scores_;
  std::size_t winner_;
  std::size_t runner_up_;
};

double sigmoid(double log_odds) { return 1 / (1 + std::exp(-std::max(log_odds, -700.0))); }

struct Sample {
  Vector evidence;
  double target;
  double weight;  // the number of cells it stands for
};

struct Samples {
  std::vector<Sample> best;
  std::vector<Sample> others;
};

Samples draw_samples(const Scores& scores, const Labels& truth, double floor) {
  Samples samples;
  Random random(0);
  for (std::size_t row = 0; row < scores.rows() && scores.columns() > 0; ++row) {
    if (random.below(scores.rows()) >= most_rows) continue;
    const auto own = scores[row];
    const Contest contest(own);
    const auto add = [&](std::size_t label, double target, double weight) {
      (label == contest.winner() ? samples.best : samples.others)
          .push_back({contest.evidence(label), target, weight});
    };
    for (const std::uint32_t label : truth.of_row[row]) add(label, 1, 1);
    const std::size_t drawn = random.below(own.size());
    for (std::uint32_t label = 0; label < own.size(); ++label) {
      const bool contends = own[label] > floor || label == contest.winner();
      if ((contends || label == drawn) && !truth.has(row, label))
        add(label, 0, contends ? 1 : own.size());
    }
  }
  return samples;
}

/// Targets just short of 0 and 1 keep a few perfectly sorted scores from meaning certainty
/// (Platt, 1999).
void soften_targets(std::span<Sample> samples) {
  double yes = 0;
  double no = 0;
  for (const Sample& sample : samples) (sample.target > 0 ? yes : no) += sample.weight;
  for (Sample& sample : samples)
    sample.target = sample.target > 0 ? (yes + 1) / (yes + 2) : 1 / (no + 2);
}

struct Quadratic {
  double loss;
  Vector gradient;
  Matrix hessian;
};

/// The log loss plus a pull towards the prior, and its derivatives.
Quadratic expand(std::span<const Sample> samples, const Vector& at, const Vector& prior) {
  Quadratic sum{prior_strength / 2 * (at - prior).squaredNorm(), prior_strength * (at - prior),
                prior_strength * Matrix::Identity()};
  for (const Sample& sample : samples) {
    const double log_odds = at.dot(sample.evidence);
    const double tail = std::exp(-std::abs(log_odds));
    const double p = (log_odds > 0 ? 1 : tail) / (1 + tail);
    sum.loss +=
        sample.weight * (std::log(1 + tail) + std::max(log_odds, 0.0) - sample.target * log_odds);
    sum.gradient += sample.weight * (p - sample.target) * sample.evidence;
    sum.hessian.noalias() +=
        (sample.weight * p * (1 - p) * sample.evidence) * sample.evidence.transpose();
  }
  return sum;
}

/// Newton's method with step halving, holding at 0 any slope that would go below it.
Vector minimise(std::span<const Sample> samples, const Vector& prior) {
  Vector at = prior;
  Quadratic here = expand(samples, at, prior);
  for (int iteration = 0; iteration < 50; ++iteration) {
    for (int i = 0; i < slopes; ++i) {
      if (at[i] > 0 || here.gradient[i] <= 0) continue;
      here.hessian.row(i) = Vector::Unit(i);
      here.hessian.col(i) = Vector::Unit(i);
      here.gradient[i] = 0;
    }
    Vector step = here.hessian.ldlt().solve(here.gradient);
    if (step.dot(here.gradient) < 1e-2) break;
    for (int halvings = 0;; ++halvings, step /= 2) {
      if (halvings == 30) return at;
      Vector next = at - step;
      next.head<slopes>() = next.head<slopes>().cwiseMax(0);
      const Quadratic there = expand(samples, next, prior);
      if (!(there.loss < here.loss)) continue;
      at = next;
      here = there;
      break;
    }
  }
  return at;
}

Calibration::Curve fit_curve(std::span<Sample> samples, double natural_threshold) {
  soften_targets(samples);
  // The prior is in units of the scores' spread, so that it means the same for every learner.
  double squares = 0;
  for (Sample& sample : samples) {
    sample.evidence[0] -= natural_threshold;
    squares += sample.evidence[0] * sample.evidence[0];
  }
  const double spread = squares > 0 ? std::sqrt(squares / samples.size()) : 1;
  const Vector units(spread, std::sqrt(spread), 1);
  for (Sample& sample : samples) sample.evidence = sample.evidence.cwiseQuotient(units);

  const Vector fitted = minimise(samples, {1.5, 1, 0}).cwiseQuotient(units);
  return {fitted[0], fitted[1], fitted[2] - fitted[0] * natural_threshold};
}

}  // namespace

void Calibration::apply(std::span<const double> scores, bool single_label,
                        std::span<double> out) const {
  if (scores.empty()) return;
  const Contest contest(scores);
  const auto chance = [&](const Curve& curve, std::size_t label) {
    return sigmoid(Vector(curve.data()).dot(contest.evidence(label)));
  };
  double top = chance(best, contest.winner());
  top = std::min(top, 0.5 + trust * (top - 0.5));
  double rest = 0;
  for (std::size_t label = 0; label < scores.size(); ++label) {
    rest += out[label] = label == contest.winner() ? 0 : chance(others, label);
  }
  if (single_label) {
    // The best is raised, if need be, until the runner-up's share of the rest does not pass it.
    const double second = out[contest.runner_up()];
    top = rest > 0 ? std::max(top, second / (second + rest)) : 1;
    for (double& probability : out) probability = ratio(probability, rest) * (1 - top);
  }
  for (double& probability : out) probability = std::min(probability, top);
  out[contest.winner()] = top;
}

Calibration fit_calibration(const Scores& scores, const Labels& truth, double floor,
                            double natural_threshold) {
  Samples samples = draw_samples(scores, truth, floor);
  Calibration calibration{};
  alongside([&] { calibration.others = fit_curve(samples.others, natural_threshold); },
            [&] { calibration.best = fit_curve(samples.best, natural_threshold); });
  for (double& coefficient : calibration.best) coefficient *= caution * moderation(scores.rows());
  // However wide a lead is, n documents cannot show that fewer than about 1 in 2n such are wrong.
  calibration.trust = 1 - 1.0 / (scores.rows() + 2);
  return calibration;
}

}  // namespace fstore
