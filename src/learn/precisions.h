#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "features/parts.h"

namespace fstore {

/// A label that a model assigned to a held-out document.
struct AssignedLabel {
  double probability;
  double ceiling;  // as in learn/off_topic.h; the label is withheld at any higher precision
  std::uint32_t category;
  bool right;
};

/// The precision to expect of the labels at or above a probability, both over all categories and
/// within each. The overall precision alone would hide a rare category that is mostly wrong.
class Precisions {
 public:
  /// A probability threshold, and the precision of the held-out labels at or above it. One extra
  /// error is counted, so that a few lucky documents cannot promise a high precision.
  struct OperatingPoint {
    static constexpr std::string_view element_type = "d";

    double probability;
    double precision;
  };

  /// For each of a fixed list of precisions, the probability that a category's labels must reach.
  using CategoryThresholds = std::array<float, 64>;

  /// If the parts have no thresholds by category, the overall precision alone decides.
  explicit Precisions(const Parts& parts);

  bool can_reach(double precision) const;
  bool meets(std::uint32_t category, double probability, double precision) const;

 private:
  std::vector<OperatingPoint> overall_;  // by rising probability and precision
  std::vector<CategoryThresholds> by_category_;
};

/// Adds the parts that `Precisions` reads. A category's precision blends its observed held-out
/// precision with the mean predicted probability. The observed value dominates for a large
/// category, while a category with no held-out labels is judged by probability alone.
void fit_precisions(std::vector<AssignedLabel> labels, std::size_t categories, Parts& parts);

}  // namespace fstore
