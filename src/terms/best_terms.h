#pragma once

#include <limits>
#include <vector>

#include "terms/terms.h"

namespace fstore {

struct ScoredTerm {
  double score;
  std::uint32_t documents;
  TermRef term;
  std::uint32_t occurrences = 0;  // if the score is a mean over occurrences, their number
};

/// Orders terms by descending score, then descending document count, then byte order.
bool ranks_before(const Corpus& corpus, const ScoredTerm& left, const ScoredTerm& right);

/// Keeps the top `count` of the terms offered.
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
  bool full_ = false;  // if true, a new term must beat the one at `count_ - 1`
  std::vector<ScoredTerm> terms_;
};

}  // namespace fstore
