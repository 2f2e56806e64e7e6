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
  /// A probability, and the precision of all the held-out labels that reached it. One more mistake
  /// is counted than was seen, so that a few lucky documents promise little.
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

/// Adds what `Precisions` reads to `parts`. A category's precision is a blend of how many of its
/// held-out labels were right and how many their probabilities led one to expect. So a large
/// category is judged by its record, and one with no held-out label by the probability alone.
void fit_precisions(std::vector<AssignedLabel> labels, std::size_t categories, Parts& parts);

}  // namespace fstore
