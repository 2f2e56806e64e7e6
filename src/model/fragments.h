#pragma once

#include "model/explanation.h"

namespace fstore {

/// Replaces the causes that are character n-grams by the words that they lie in, and
/// keeps the sum of the contributions. An n-gram's occurrences share its contribution equally. A
/// model of characters alone keeps its causes.
///
/// `findings` are those of the whole text, in order of feature.
void merge_fragments(const Vocabulary& vocabulary, Text text,
                     std::span<const Vectorizer::Finding> findings, std::vector<Cause>& causes);

}  // namespace fstore
