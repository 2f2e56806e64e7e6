#pragma once

#include <set>

#include "api/report/subject.h"

namespace fstore::report {

/// Explains each term once in a page, in the first section that uses it.
class Glossary {
 public:
  /// The entries for those of the terms that have not been explained yet.
  json explain(const json& terms);

 private:
  std::set<std::string> explained_;
};

}  // namespace fstore::report
