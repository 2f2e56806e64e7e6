#pragma once

#include "store/store.h"

namespace fstore {

struct Verified {
  std::string kind;
  std::string name;
  std::string status;  // "ok", "differs", "data changed" or "damaged"
  std::string detail;
};

/// Recomputes everything in a private copy of the store, which is opened with Access::as_found.
std::vector<Verified> verify(Store& store);

}  // namespace fstore
