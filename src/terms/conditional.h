#pragma once

#include <limits>
#include <span>
#include <vector>

#include "terms/best_terms.h"
#include "text/dataset.h"

// Conditional selection takes terms one at a time, each for what it adds to those before it.
//
// A term weighs v = 1 + ln(count) in a document. With V the sum of v over all documents, A its sum
// over those of a category, and p the category's share of the documents, the term's lift there is
//
//   lift = max(0, A − p·V) / (V + 5),
//
// its precision above chance, shrunk as if it had five more documents that say nothing. Every label
// of every document starts with a doubt of 1, and a term scores
//
//   gain = 0.5^(length − 1) · Σ lift · v · doubt,   over the labels of the documents that hold it.
//
// Taking it multiplies each of those doubts by (1 − lift / (1 − p))^(0.75·v). So a phrase gains
// little where its words have spoken already, and a large category that is explained gives way to
// small ones that are not.

namespace fstore {

struct ConditionalSettings {
  Lengths lengths;
  Fields fields = Fields::both;
  std::uint32_t min_documents = 2;
  std::size_t best = std::numeric_limits<std::size_t>::max();  // how many terms to take, at most
  double least_score = 0;
};

struct ConditionalTerm : ScoredTerm {
  std::uint32_t category;  // the one that gave most of the gain
};

/// The terms in the order taken, each with its gain at that moment. Gains never rise, and ties go
/// as in `ranks_before`, so a shorter selection is a prefix of a longer one. A term with no lift in
/// any category is never taken.
std::vector<ConditionalTerm> select_conditional(Dataset& training, const Analysis& analysis,
                                                const ConditionalSettings& settings);

/// A selection for each of those distinct categories, in which only its own labels count.
std::vector<std::vector<ConditionalTerm>> select_conditional(
    Dataset& training, const Analysis& analysis, const ConditionalSettings& settings,
    std::span<const std::uint32_t> categories);

}  // namespace fstore
