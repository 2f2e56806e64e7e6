#pragma once

#include <memory>

#include "base/flags.h"
#include "text/dataset.h"

namespace fstore {

namespace option {
constexpr Flag name_examples{
    "name-examples", "N", "svm, logistic: learn from a small category's name as from N documents"};
}  // namespace option

/// A category's name says much of it when it has few documents. This gives the training documents
/// followed by `option::name_examples` made-up ones for each small category, which hold its name
/// alone. The result may be the argument itself, and must not outlive it.
std::shared_ptr<Dataset> with_name_examples(Dataset& training, const Options& options);

}  // namespace fstore
