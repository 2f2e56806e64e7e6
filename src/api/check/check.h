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

/// Checks the file and its schema, then recounts all that is derived from the documents: hashes,
/// stems, packed rows and predictions. Empty if all is well. It changes nothing, except that a
/// store opened with Access::as_found takes in its edits once the schema is known to be sound.
std::vector<Damage> find_damage(Store& store);

/// Makes all derived data anew from the documents, and commits.
void rebuild_store(Store& store);

}  // namespace fstore
