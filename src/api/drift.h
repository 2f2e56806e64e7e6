#pragma once

#include "read/options.h"
#include "store/drifts.h"
#include "store/store.h"

namespace fstore {

struct DriftOptions {
  std::string model = "default";
  std::optional<std::string> where;
  double tolerance = 0.05;
  std::size_t examples = 3;
  ReadOptions read;  // `read.split` selects stored documents

  OptionList options();
};

/// Compares the texts of files, or else the stored documents that the options choose, with a
/// model's training documents. Stores the result if it can. "-" is standard input.
DriftCheck check_drift(Store& store, const std::vector<std::string>& paths,
                       const DriftOptions& options = {});

}  // namespace fstore
