#pragma once

#include "store/store.h"

namespace fstore {

/// Deletes the documents, and any stems, feature terms and experiment results with words that occur
/// only in them. Models are immutable, so a note names the models trained on the documents. The
/// deleted bytes stay in the file until `Store::compact`.
void forget_documents(Store& store, Dataset& documents);

}  // namespace fstore
