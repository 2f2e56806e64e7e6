#pragma once

#include <limits>
#include <span>
#include <vector>

#include "terms/best_terms.h"
#include "text/dataset.h"

// Conditional selection is greedy: it picks the term that adds most to the terms already picked.
//
// A term has the weight v = 1 + ln(count) in a document. Let V be the sum of v over all documents,
// A the sum over a category's documents, and p the category's prior. The term's lift there is
//
//   lift = max(0, A − p·V) / (V + 5),
//
// This is its precision above chance, shrunk as if it occurred in five more uninformative
// documents. Each (document, label) pair has a weight, its doubt, which starts at 1. A term scores
//
//   gain = 0.5^(length − 1) · Σ lift · v · doubt,   over the labels of the documents that hold it.
//
// Picking the term multiplies each of those doubts by (1 − lift / (1 − p))^(0.75·v). So a phrase
// gains little if its words are already picked, and once a large category is well covered, the
// selection moves on to smaller ones.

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

/// A separate selection for each of the distinct `categories`, using only that category's labels.
std::vector<std::vector<ConditionalTerm>> select_conditional(
    Dataset& training, const Analysis& analysis, const ConditionalSettings& settings,
    std::span<const std::uint32_t> categories);

}  // namespace fstore
