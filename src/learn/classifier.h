#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/grid.h"
#include "features/sparse_matrix.h"

namespace fstore {

/// One additive contribution to a document's score for a category.
struct Reason {
  enum class Kind { feature, bias, neighbour, rule, category };

  Kind kind;
  // Depending on `kind`: the feature, training row, rule (within its category) or category.
  std::uint32_t index;
  double contribution;
};

struct Weight {
  std::uint32_t feature;
  std::uint32_t category;
  double value;
};

/// A conjunction of features that must be present or absent.
struct Rule {
  std::vector<std::uint32_t> present;
  std::vector<std::uint32_t> absent;
  std::uint32_t covered = 0;  // training documents that meet it
  std::uint32_t correct = 0;  // those of them in the category
};

/// A fitted function from a document's features to a score per category. It reads the parts that
/// its learner wrote, and is safe on many threads once they are in memory.
class Classifier {
 public:
  virtual ~Classifier() = default;

  /// Overwrites `scores`, which has a place per category.
  virtual void score(SparseRow features, std::span<double> scores) const = 0;

  /// Scores every row, in parallel. Override this only if a batch can be scored faster.
  virtual void score_rows(const SparseMatrix& matrix, Scores& scores) const;

  /// Contributions that add up to the category's score.
  virtual std::vector<Reason> explain(SparseRow features, std::uint32_t category) const = 0;

  /// The non-zero weights of one feature, and each category's bias; empty unless it is linear.
  virtual std::vector<Weight> weights(std::uint32_t /*feature*/) const { return {}; }
  virtual std::vector<double> biases() const { return {}; }

  /// The features after any scaling for this category, so that a linear model's score is its bias
  /// plus Σ weight·value.
  virtual std::vector<Entry> category_vector(SparseRow features, std::uint32_t /*category*/) const {
    return {features.begin(), features.end()};
  }

  /// A category's rules in the order they are tried; empty unless it is made of rules.
  virtual std::vector<Rule> rules(std::uint32_t /*category*/) const { return {}; }
};

/// Scores every row, in parallel.
Scores score_all(const Classifier& classifier, const SparseMatrix& matrix, std::size_t categories);

}  // namespace fstore
