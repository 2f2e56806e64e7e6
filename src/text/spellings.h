#pragma once

#include <map>
#include <string>
#include <string_view>

#include "text/unicode.h"

namespace fstore {

/// Labels that differ only in letter case or outer spaces are one category, which keeps the
/// spelling that came first.
class CategorySpellings {
 public:
  explicit CategorySpellings(Casing casing) : casing_(casing) {}

  /// The category's spelling, valid for the lifetime of this object. Empty for a blank label.
  std::string_view spelling(std::string_view label);

  /// Each category's spelling, under its case-folded name.
  const auto& by_folded() const { return by_folded_; }

  std::size_t size() const { return by_folded_.size(); }

 private:
  Casing casing_;
  std::map<std::string, std::string, std::less<>> by_folded_;
  std::map<std::string, std::string_view, std::less<>> by_label_;
};

}  // namespace fstore
