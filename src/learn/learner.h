#pragma once

#include <memory>

#include "base/options.h"
#include "evaluate/folds.h"
#include "features/blocks.h"
#include "features/parts.h"
#include "learn/classifier.h"

namespace fstore {

/// What the rest of the library needs to know about a kind of learner.
struct LearnerTraits {
  std::string_view name;
  Weighting weighting = Weighting::tfidf;  // unless the recipe names another
  double natural_threshold = 0;            // the method's own decision boundary
};

/// Training documents. A category may have none of them, or all.
struct Examples {
  SparseMatrix matrix;
  Labels labels;

  Examples select(std::span<const std::uint32_t> rows) const {
    return {matrix.select(rows), labels.select(rows)};
  }
};

struct Fit {
  Parts parts;      // fitted on all the examples
  Scores held_out;  // of the held-out rows, by a fit on the kept rows alone
};

/// A way of fitting a classifier. The result depends only on the examples and the options.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual Parts fit(const Examples& examples) const = 0;
  virtual std::unique_ptr<Classifier> open(const Parts& parts) const = 0;

  /// Fits on the kept rows and scores the held-out rows. A learner that supports warm starts reads
  /// an earlier fit on the same rows from `state`, if there is one, and writes its own fit back.
  virtual Scores score_held_out(const Examples& examples, const Fold& holdout,
                                Grid<float>& state) const;

  /// Fits on the kept rows, then on all rows. Override this to warm-start the second fit.
  virtual Fit fit_with_holdout(const Examples& examples, const Fold& holdout) const;
};

}  // namespace fstore
