#pragma once

#include <limits>
#include <vector>

#include "base/labels.h"
#include "terms/best_terms.h"
#include "terms/measures.h"

// Of a million terms, a ranking wants a few thousand. This finds which, on every thread, so that
// the SQL aggregates that score and order them need not step through the rest.

namespace fstore {

enum class Combine { avg, max, sum };

inline constexpr Choice<Combine> combine_names[] = {
    {"avg", Combine::avg}, {"max", Combine::max}, {"sum", Combine::sum}};

struct TopKRequest {
  std::vector<const TermIndex*> indexes;
  Measure measure;
  bool remember = false;  // call the measure only once for the same counts
  std::size_t best = std::numeric_limits<std::size_t>::max();
  double least_score = -std::numeric_limits<double>::infinity();
  std::size_t min_documents = 1;
};

/// The best terms by one score over all categories, those that lack the term included.
std::vector<ScoredTerm> overall_top_k(const Corpus& corpus, const Labels& labels,
                                      const TopKRequest& request, Combine combine);

/// The best terms of each of those categories.
std::vector<std::vector<ScoredTerm>> category_top_k(const Corpus& corpus, const Labels& labels,
                                                    const TopKRequest& request,
                                                    std::span<const std::uint32_t> categories);

}  // namespace fstore
