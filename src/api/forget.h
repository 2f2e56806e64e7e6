#pragma once

#include "store/store.h"

namespace fstore {

/// Deletes the documents, and the stems, feature terms and experiment results that hold words
/// which only they had. A model never changes, so those that learnt from them are named instead.
/// Only `Store::compact` then wipes the bytes.
void forget_documents(Store& store, Dataset& documents);

}  // namespace fstore
