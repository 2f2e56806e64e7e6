#include "learn/stacking.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>

namespace fstore {

namespace {

constexpr int most_members = 4;
using MemberVector = Eigen::Matrix<double, most_members, 1>;
using MemberMatrix = Eigen::Matrix<double, most_members, most_members>;

/// The negative log posterior of some weights, with its derivatives.
struct StackingLoss {
  double value = 0;
  MemberVector gradient = MemberVector::Zero();
  MemberMatrix hessian = MemberMatrix::Zero();
  std::vector<double> of_rows;

  /// Adds the loss of choosing the first of the rivals, each of which has a score per member.
  void add_choice(const std::vector<MemberVector>& rivals, const MemberVector& weights) {
    double highest = -HUGE_VAL;
    for (const MemberVector& rival : rivals) highest = std::max(highest, weights.dot(rival));
    double total = 0;
    MemberVector mean = MemberVector::Zero();
    MemberMatrix squares = MemberMatrix::Zero();
    for (const MemberVector& rival : rivals) {
      const double share = std::exp(weights.dot(rival) - highest);
      total += share;
      mean += share * rival;
      squares.noalias() += (share * rival) * rival.transpose();
    }
    mean /= total;
    const double loss = highest + std::log(total) - weights.dot(rivals[0]);
    value += loss;
    of_rows.back() += loss;
    gradient += mean - rivals[0];
    hessian += squares / total - mean * mean.transpose();
  }
};

StackingLoss likelihood(std::span<const Scores> members, const Labels& truth, bool single_label,
                        const MemberVector& weights) {
  StackingLoss loss;
  const MemberVector none = MemberVector::Zero();
  std::vector<MemberVector> rivals;
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    loss.of_rows.push_back(0);
    rivals.assign(1, none);
    for (std::uint32_t category = 0; category < truth.categories.size(); ++category) {
      MemberVector scores = none;
      for (std::size_t i = 0; i < members.size(); ++i)
        scores.coeffRef(i) = members[i][row][category];
      if (!truth.has(row, category)) {
        rivals.push_back(scores);
      } else if (single_label) {
        rivals[0] = scores;
      } else {
        loss.add_choice({scores, none}, weights);
      }
    }
    loss.add_choice(rivals, weights);
  }
  return loss;
}

class WeightedClassifier : public Classifier {
 public:
  WeightedClassifier(std::unique_ptr<Classifier> inner, double weight)
      : inner_(std::move(inner)), weight_(weight) {}

  void score(SparseRow features, std::span<double> scores) const override {
    inner_->score(features, scores);
    for (double& score : scores) score *= weight_;
  }

  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override {
    std::vector<Reason> reasons = inner_->explain(features, category);
    for (Reason& reason : reasons) reason.contribution *= weight_;
    return reasons;
  }

  std::vector<Weight> weights(std::uint32_t feature) const override {
    std::vector<Weight> weights = inner_->weights(feature);
    for (Weight& weight : weights) weight.value *= weight_;
    return weights;
  }

  std::vector<double> biases() const override {
    std::vector<double> biases = inner_->biases();
    for (double& bias : biases) bias *= weight_;
    return biases;
  }

  std::vector<Entry> category_vector(SparseRow features, std::uint32_t category) const override {
    return inner_->category_vector(features, category);
  }

 private:
  std::unique_ptr<Classifier> inner_;
  double weight_;
};

}  // namespace

// Newton's method with step halving, holding at 0 any weight that would go below it.
Stacking stack(std::span<const Scores> members, const Labels& truth, bool single_label,
               const std::vector<double>& expected, double deviation) {
  if (members.size() > most_members) throw std::logic_error("too many members to stack");
  MemberVector prior = MemberVector::Zero();
  std::ranges::copy(expected, prior.data());
  const double precision = 1 / (deviation * deviation);
  const auto loss_at = [&](const MemberVector& weights) {
    StackingLoss loss = likelihood(members, truth, single_label, weights);
    loss.value += precision * (weights - prior).squaredNorm() / 2;
    loss.gradient += precision * (weights - prior);
    loss.hessian += precision * MemberMatrix::Identity();
    return loss;
  };

  MemberVector weights = prior;
  StackingLoss here = loss_at(weights);
  bool improved = true;
  for (int iteration = 0; iteration < 30 && improved; ++iteration) {
    for (int i = 0; i < most_members; ++i) {
      if (weights[i] > 0 || here.gradient[i] <= 0) continue;
      here.hessian.row(i) = MemberVector::Unit(i);
      here.hessian.col(i) = MemberVector::Unit(i);
      here.gradient[i] = 0;
    }
    MemberVector step = here.hessian.ldlt().solve(here.gradient);
    if (step.dot(here.gradient) < 1e-2) break;
    improved = false;
    for (int halvings = 0; halvings < 20 && !improved; ++halvings, step /= 2) {
      const MemberVector next = (weights - step).cwiseMax(0);
      StackingLoss there = loss_at(next);
      improved = there.value < here.value;
      if (!improved) continue;
      weights = next;
      here = std::move(there);
    }
  }
  return {{weights.data(), weights.data() + members.size()}, std::move(here.of_rows)};
}

std::unique_ptr<Classifier> weighted(std::unique_ptr<Classifier> classifier, double weight) {
  return std::make_unique<WeightedClassifier>(std::move(classifier), weight);
}

}  // namespace fstore
