#include "learn/precisions.h"

#include <algorithm>
#include <functional>

#include "base/numbers.h"
#include "base/parallel.h"
#include "learn/calibration.h"

namespace fstore {

namespace {

using CategoryThresholds = Precisions::CategoryThresholds;

// The weight of the mean predicted probability, as a number of observed labels.
constexpr double prior_labels = 40;

/// The precisions that thresholds are kept for: tenths up to 0.5, then hundredths up to 0.99, and
/// then thousandths.
constexpr auto levels = [] {
  std::array<double, std::tuple_size_v<CategoryThresholds>> all{};
  int thousandths = 0;
  for (double& level : all) {
    level = thousandths / 1000.0;
    thousandths += thousandths < 500 ? 100 : 1 + 9 * static_cast<int>(thousandths < 990);
  }
  return all;
}();

/// Keeps a point for each further thousandth of precision, which bounds the model's size.
std::vector<Precisions::OperatingPoint> overall_points(std::span<const AssignedLabel> rising) {
  std::vector<Precisions::OperatingPoint> points;
  std::size_t right = std::ranges::count(rising, true, &AssignedLabel::right);
  std::size_t next_thousandth = 0;
  for (std::size_t i = 0; i < rising.size(); right -= rising[i++].right ? 1 : 0) {
    const std::size_t thousandth = 1000 * right / (rising.size() - i + 1);
    if (thousandth < next_thousandth) continue;
    if (i > 0 && rising[i - 1].probability == rising[i].probability) continue;
    points.push_back({rising[i].probability, ratio(right, rising.size() - i + 1)});
    next_thousandth = thousandth + 1;
  }
  return points;
}

/// The lowest probability threshold at which one category's labels reach that precision.
double threshold_for(std::span<const AssignedLabel> falling, double precision) {
  double threshold = precision;
  double count = 0;
  double right = 0;
  double expected = 0;
  bool holds = true;
  for (const AssignedLabel& label : falling) {
    if (label.ceiling < precision) continue;
    count += 1;
    right += label.right ? 1 : 0;
    expected += label.probability;
    const double spare =
        (right + prior_labels * expected / count) / (count + prior_labels) - precision;
    if (spare >= 0) {
      // Lower the threshold as far as the surplus precision can absorb one more label.
      threshold = std::min(label.probability, precision - spare * count);
    } else if (holds) {
      threshold = std::max(threshold, label.probability + 1e-6);
    }
    holds = spare >= 0;
  }
  return threshold;
}

std::vector<CategoryThresholds> category_thresholds(std::span<const AssignedLabel> rising,
                                                    std::size_t categories) {
  std::vector<std::vector<AssignedLabel>> falling(categories);
  for (std::size_t i = rising.size(); i-- > 0;) falling[rising[i].category].push_back(rising[i]);
  std::vector<CategoryThresholds> thresholds(categories);
  parallel_for(categories, [&](std::size_t category) {
    double highest = 0;  // so that asking for more precision never lets more labels through
    for (std::size_t i = 0; i < levels.size(); ++i) {
      highest = std::clamp(threshold_for(falling[category], levels[i]), highest, 1.0);
      thresholds[category][i] = highest;
    }
  });
  return thresholds;
}

}  // namespace

Precisions::Precisions(const Parts& parts)
    : overall_(optional_items<OperatingPoint>(parts, "operating_points")),
      by_category_(optional_items<CategoryThresholds>(parts, "category_thresholds")) {}

bool Precisions::can_reach(double precision) const {
  return !overall_.empty() && overall_.back().precision >= precision;
}

bool Precisions::meets(std::uint32_t category, double probability, double precision) const {
  const auto point = std::ranges::lower_bound(overall_, precision, {}, &OperatingPoint::precision);
  if (point == overall_.end() || probability < point->probability) return false;
  if (by_category_.empty()) return true;
  if (category >= by_category_.size()) damaged_model();
  const std::size_t level = std::ranges::lower_bound(levels, precision) - levels.begin();
  return level < levels.size() && static_cast<float>(probability) >= by_category_[category][level];
}

void fit_precisions(std::vector<AssignedLabel> labels, std::size_t categories, Parts& parts) {
  std::ranges::stable_sort(labels, std::less(), &AssignedLabel::probability);
  parts.put("operating_points", overall_points(labels));
  parts.put("category_thresholds", category_thresholds(labels, categories), element_type<float>());
}

}  // namespace fstore
