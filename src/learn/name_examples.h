#pragma once

#include <memory>

#include "base/json.h"
#include "text/dataset.h"

// A category's name says something of its texts, which matters while it has few of them.

namespace fstore {

/// Texts that stand for categories.
struct NameExamples {
  Indices categories;
  std::vector<std::string> texts;
};

/// For each category of under 50 documents: its name, unless that is a number, and its description.
/// `descriptions` is by the names that `labels` has.
NameExamples name_examples(const Labels& labels, const StringMap& descriptions);

/// The training documents, followed by `copies` rows for each of the examples.
std::shared_ptr<Dataset> with_name_examples(const std::shared_ptr<Dataset>& training,
                                            const NameExamples& examples, std::size_t copies);

}  // namespace fstore
