#pragma once

#include <doctest/doctest.h>

#include "support/python.h"
#include "support/scratch.h"

namespace fstore::testing {

/// A decorator that skips a test case when something is missing. main.cpp reports such skips.
struct Needs {
  Needs(bool present, const char* what) : present(present), what(what) {}

  bool present;
  const char* what;
  bool applies = true;  // false in a build that leaves the test out on purpose

  void fill(doctest::detail::TestCase& test) const {
    test.m_skip = test.m_skip || !present || !applies;
    if (!present && applies) test.m_description = what;
  }
};

inline Needs needs_corpora() {
  return {std::filesystem::exists(source_path("../shared/data")),
          "the public corpora; CONTRIBUTING.md says how to get them"};
}

/// For a job that would take too long under the sanitizers.
inline Needs unless_sanitized(Needs needs) {
#ifdef __SANITIZE_ADDRESS__
  needs.applies = false;
#endif
  return needs;
}

inline Needs needs_whole_corpora() { return unless_sanitized(needs_corpora()); }

inline Needs needs_scikit_learn() {
  return {!reference_python().empty(), "scikit-learn, which tools/test installs with micromamba"};
}

}  // namespace fstore::testing
