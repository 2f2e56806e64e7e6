#include "text/spellings.h"

#include "base/strings.h"

namespace fstore {

std::string_view CategorySpellings::spelling(std::string_view label) {
  if (const auto known = by_label_.find(label); known != by_label_.end()) return known->second;
  const std::string& first =
      by_folded_.try_emplace(fold_case(trim(label), casing_), trim(label)).first->second;
  return by_label_[std::string(label)] = first;
}

}  // namespace fstore
