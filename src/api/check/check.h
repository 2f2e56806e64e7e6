#pragma once

#include <string>
#include <vector>

#include "store/store.h"

namespace fstore {

/// One kind of fault in one part of a store.
struct Damage {
  std::string part;  // such as "schema" or "model 'default'"
  std::string problem;
  std::string remedy = "fstore check --rebuild";
};

/// Checks the file and its schema, then recomputes and compares the derived data: hashes, stems,
/// packed rows and predictions. Returns nothing if the store is sound. The only write is that a
/// store opened with Access::as_found is refreshed, once its schema has passed the check.
std::vector<Damage> find_damage(Store& store);

/// Recomputes all derived data from the documents, and commits.
void rebuild_store(Store& store);

}  // namespace fstore
