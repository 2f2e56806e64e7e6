#pragma once

#include <limits>
#include <vector>

#include "base/labels.h"
#include "terms/best_terms.h"
#include "terms/measures.h"

// A ranking needs a few thousand terms out of perhaps a million. These functions find the top k in
// parallel, so that the SQL aggregates that score and order terms can skip the rest.

namespace fstore {

enum class Combine { avg, max, sum };

inline constexpr Choice<Combine> combine_names[] = {
    {"avg", Combine::avg}, {"max", Combine::max}, {"sum", Combine::sum}};

struct TopKRequest {
  std::vector<const TermIndex*> indexes;
  Measure measure;
  bool remember = false;  // cache the measure's value by its four counts
  std::size_t best = std::numeric_limits<std::size_t>::max();
  double least_score = -std::numeric_limits<double>::infinity();
  std::size_t min_documents = 1;
};

/// The top terms by a score combined over all categories, including those that lack the term.
std::vector<ScoredTerm> overall_top_k(const Corpus& corpus, const Labels& labels,
                                      const TopKRequest& request, Combine combine);

/// The best terms of each of those categories.
std::vector<std::vector<ScoredTerm>> category_top_k(const Corpus& corpus, const Labels& labels,
                                                    const TopKRequest& request,
                                                    std::span<const std::uint32_t> categories);

}  // namespace fstore
