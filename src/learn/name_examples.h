#pragma once

#include <memory>

#include "text/dataset.h"

namespace fstore {

/// When a category has few documents, its name says much about it. This gives the training
/// documents, followed by `copies` made-up ones for each small category, which hold only its name.
std::shared_ptr<Dataset> with_name_examples(const std::shared_ptr<Dataset>& training,
                                            std::size_t copies);

}  // namespace fstore
