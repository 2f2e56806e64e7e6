#pragma once

#include <memory>

#include "store/corpus_loader.h"
#include "text/dataset.h"

namespace fstore {

/// The columns of `documents` that `load_dataset` needs, as a list for SELECT.
std::string_view dataset_columns(Database db);

/// Loads the documents of a query, which must select `dataset_columns` in ascending order of id.
std::shared_ptr<Dataset> load_dataset(Database db, Query documents,
                                      std::shared_ptr<CorpusLoader> loader);

}  // namespace fstore
