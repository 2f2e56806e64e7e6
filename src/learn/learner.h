#pragma once

#include <memory>

#include "base/labels.h"
#include "base/seed.h"
#include "features/parts.h"
#include "learn/classifier.h"

namespace fstore {

/// Training documents. A category may have none of them, or all.
struct Examples {
  SparseMatrix matrix;
  Labels labels;

  Examples select(std::span<const std::uint32_t> rows) const {
    return {matrix.select(rows), labels.select(rows)};
  }
};

/// The training rows cut in two, so that decisions are fitted on scores of unseen documents.
struct Holdout {
  Indices kept;
  Indices held_out;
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

  /// The held-out scores alone. A learner that can start from an earlier fit on the same rows reads
  /// it from `state`, unless that is empty, and leaves its own there.
  virtual Scores score_held_out(const Examples& examples, const Holdout& holdout,
                                Grid<float>& state) const;

  /// Fits twice. A learner that can reuse the first fit for the second overrides this.
  virtual Fit fit_with_holdout(const Examples& examples, const Holdout& holdout) const;
};

}  // namespace fstore
