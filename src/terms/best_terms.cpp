#include "terms/best_terms.h"

#include <algorithm>

namespace fstore {

bool ranks_before(const Corpus& corpus, const ScoredTerm& left, const ScoredTerm& right) {
  if (left.score != right.score) return left.score > right.score;
  if (left.documents != right.documents) return left.documents > right.documents;
  return written_before(corpus, left.term.stems(), right.term.stems());
}

void BestTerms::offer(const ScoredTerm& term) {
  if (count_ == 0 || !may_take(term.score) || (full_ && !better(term, terms_[count_ - 1]))) return;
  terms_.push_back(term);
  if (terms_.size() / 2 > count_) trim();
}

void BestTerms::trim() {
  if (terms_.size() <= count_) return;
  std::ranges::nth_element(
      terms_, terms_.begin() + count_ - 1,
      [&](const auto& left, const auto& right) { return better(left, right); });
  terms_.resize(count_);
  least_score_ = terms_.back().score;
  full_ = true;
}

std::vector<ScoredTerm> BestTerms::take() {
  trim();
  full_ = false;
  std::ranges::sort(terms_,
                    [&](const auto& left, const auto& right) { return better(left, right); });
  return std::move(terms_);
}

}  // namespace fstore
