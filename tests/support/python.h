#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/scratch.h"

namespace fstore::testing {

/// A Python that has SciPy and scikit-learn, or nothing.
inline const std::string& reference_python() {
  static const std::string python = [] {
    for (const std::string& tried :
         {source_path("build/scikit-learn/bin/python"), std::string("python3")}) {
      if (std::system(("'" + tried + "' -c 'import sklearn' 2>/dev/null").c_str()) == 0)
        return tried;
    }
    return std::string();
  }();
  return python;
}

}  // namespace fstore::testing
