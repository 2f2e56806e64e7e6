#pragma once

#include <memory>

#include "store/corpus_loader.h"
#include "text/dataset.h"

namespace fstore {

/// The documents whose id and text_hash the query yields, in ascending order of id.
std::shared_ptr<Dataset> load_dataset(Database db, Query documents,
                                      std::shared_ptr<CorpusLoader> loader);

}  // namespace fstore
