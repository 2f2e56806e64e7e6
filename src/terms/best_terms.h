#pragma once

#include <limits>
#include <vector>

#include "terms/terms.h"

namespace fstore {

struct ScoredTerm {
  double score;
  std::uint32_t documents;
  TermRef term;
  std::uint32_t occurrences = 0;  // that the score is a mean of, if it is one
};

/// By score, then by more documents, then in byte order.
bool ranks_before(const Corpus& corpus, const ScoredTerm& left, const ScoredTerm& right);

/// Keeps the best of the terms offered.
class BestTerms {
 public:
  BestTerms(const Corpus& corpus, std::size_t count,
            double least_score = -std::numeric_limits<double>::infinity())
      : corpus_(&corpus), count_(count), least_score_(least_score) {}

  /// Whether a term with that score might be kept.
  bool may_take(double score) const { return score >= least_score_; }

  void offer(const ScoredTerm& term);

  /// Best first.
  std::vector<ScoredTerm> take();

 private:
  bool better(const ScoredTerm& left, const ScoredTerm& right) const {
    return ranks_before(*corpus_, left, right);
  }
  void trim();

  const Corpus* corpus_;
  std::size_t count_;
  double least_score_;
  bool full_ = false;  // then the term at `count_ - 1` is one to beat
  std::vector<ScoredTerm> terms_;
};

}  // namespace fstore
