#pragma once

#include <memory>

#include "text/dataset.h"

namespace fstore {

/// A category's name is useful evidence when it has few documents. Returns the training documents
/// followed, for each small category, by `copies` synthetic documents that contain only its name.
std::shared_ptr<Dataset> with_name_examples(const std::shared_ptr<Dataset>& training,
                                            std::size_t copies);

}  // namespace fstore
