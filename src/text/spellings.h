#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/unicode.h"

namespace fstore {

/// Labels that differ only in letter case or outer spaces are one category, which keeps the
/// spelling that came first.
class CategorySpellings {
 public:
  explicit CategorySpellings(Casing casing) : casing_(casing) {}

  /// The category's spelling, valid for the lifetime of this object. Empty for a blank label.
  std::string_view spelling(std::string_view label);

  /// Like `spelling`, but adds no category.
  std::optional<std::string> find(std::string_view label) const;

  /// The categories that the label may be a slip or a short form for, likeliest first: those within
  /// a few typing errors of it, and then those that contain it.
  std::vector<std::string> resembling(std::string_view label) const;

  /// Each category's spelling, under its case-folded name.
  const auto& by_folded() const { return by_folded_; }

  std::size_t size() const { return by_folded_.size(); }

 private:
  Casing casing_;
  std::map<std::string, std::string, std::less<>> by_folded_;
  std::map<std::string, std::string_view, std::less<>> by_label_;
};

}  // namespace fstore
