#pragma once

#include <string>
#include <vector>

namespace fstore {

/// A range of values, with round numbers to mark in it.
struct Axis {
  struct Tick {
    double value;
    std::string label;
  };

  double low;
  double high;  // above `low`
  bool logarithmic = false;
  std::vector<Tick> ticks;

  /// Widens the range to ticks that are 1, 2 or 5 times a power of ten apart.
  static Axis linear(double low, double high, bool whole_numbers = false);

  /// Both ends must be positive.
  static Axis log(double low, double high);

  /// 0 at `low`, and 1 at `high`.
  double fraction(double value) const;
};

}  // namespace fstore
