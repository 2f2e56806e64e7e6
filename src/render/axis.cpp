#include "render/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fstore {

Axis Axis::linear(double low, double high, bool whole_numbers) {
  constexpr double most_steps = 7;
  if (high - low <= 1e-9 * std::abs(high) || high - low < 1e-300) {
    const double margin = std::abs(high) < 1e-200 ? 1 : std::abs(high) / 10;
    low -= margin;
    high += margin;
  }
  const double least = std::max(high / most_steps - low / most_steps, whole_numbers ? 1.0 : 0.0);
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double ratio = least / power;
  const double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
  const auto first = static_cast<std::int64_t>(std::floor(low / step + 1e-9));
  const auto last = static_cast<std::int64_t>(std::ceil(high / step - 1e-9));
  const int digits = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
  Axis axis{first * step, std::max(last, first + 1) * step};
  for (std::int64_t i = first; i <= last; ++i) {
    const double value = i * step;
    axis.ticks.push_back({value, digits > 6 || step >= 1e7
                                     ? fmt::format("{:.6g}", value)
                                     : fmt::format("{:.{}f}", value, digits)});
  }
  return axis;
}

Axis Axis::log(double low, double high) {
  Axis axis{low / 1.2, high * 1.2, true};
  const int first = std::floor(std::log10(axis.low));
  const int last = std::ceil(std::log10(axis.high));
  for (int exponent = first; exponent <= last; exponent += 1 + (last - first) / 10) {
    for (const double factor : {1, 2, 5}) {
      const double value = factor * std::pow(10, exponent);
      if ((factor == 1 || high / low <= 1000) && value >= axis.low && value <= axis.high)
        axis.ticks.push_back({value, fmt::format("{:.7g}", value)});
    }
  }
  if (axis.ticks.size() < 2)
    axis.ticks = {{low, fmt::format("{:g}", low)}, {high, fmt::format("{:g}", high)}};
  return axis;
}

double Axis::fraction(double value) const {
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

}  // namespace fstore
