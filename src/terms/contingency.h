#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/labels.h"

namespace fstore {

/// The four counts defined in terms/measures.h.
struct Counts {
  std::int64_t a;
  std::int64_t b;
  std::int64_t c;
  std::int64_t d;
};

/// Counts a term's documents in every category, in time proportional to the term's postings.
class Contingency {
 public:
  explicit Contingency(const Labels& labels)
      : labels_(labels), sizes_(labels.sizes()), inside_(sizes_.size()) {}

  /// Starts on a new term, given the rows that contain it.
  void count(std::span<const std::uint32_t> documents) {
    for (const std::uint32_t category : present_) inside_[category] = 0;
    present_.clear();
    documents_ = documents.size();
    for (const std::uint32_t row : documents) {
      for (const std::uint32_t category : labels_.of_row[row]) {
        if (inside_[category]++ == 0) present_.push_back(category);
      }
    }
  }

  /// The categories in which the term occurs, in no particular order.
  const std::vector<std::uint32_t>& present() const { return present_; }

  Counts counts(std::uint32_t category) const { return counts_if(category, inside_[category]); }

  /// The counts if `a` of the term's documents were in the category.
  Counts counts_if(std::uint32_t category, std::int64_t a) const {
    const std::int64_t c = sizes_[category] - a;
    return {a, documents_ - a, c, static_cast<std::int64_t>(labels_.rows()) - documents_ - c};
  }

  /// P(category)
  double share(std::uint32_t category) const {
    return static_cast<double>(sizes_[category]) / labels_.rows();
  }

 private:
  const Labels& labels_;
  std::vector<std::uint32_t> sizes_;
  std::vector<std::uint32_t> inside_;
  std::vector<std::uint32_t> present_;
  std::int64_t documents_ = 0;
};

}  // namespace fstore
