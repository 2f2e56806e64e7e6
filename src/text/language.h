#pragma once

#include <span>

#include "text/corpus.h"

namespace fstore {

/// Sets the options' language to that of the texts, if the options leave it open and the texts are
/// plainly in one of Snowball's languages other than English. Returns whether it did. CLD2 judges a
/// sample of the texts.
bool adopt_language(AnalysisOptions& options, std::span<const Text> texts);

/// Whether the texts are plainly in some language other than English.
bool is_other_language(std::span<const Text> texts);

/// Whether `adopt_language` may change the options. The Porter stemmer and the English stop list
/// both imply English.
bool leaves_language_open(const AnalysisOptions& options);

}  // namespace fstore
