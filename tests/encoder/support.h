#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"

namespace fstore::testing {

inline double cosine(std::span<const float> left, std::span<const float> right) {
  double product = 0, left_squares = 0, right_squares = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    product += left[i] * right[i];
    left_squares += left[i] * left[i];
    right_squares += right[i] * right[i];
  }
  return product / std::sqrt(left_squares * right_squares);
}

/// Checks that `work` throws an Error whose message has that part.
template <class Work>
void check_refused(Work work, const std::string& part) {
  std::string message = "nothing was thrown";
  try {
    work();
  } catch (const Error& error) {
    message = error.what();
  }
  CHECK_MESSAGE(message.find(part) != std::string::npos, message);
}

}  // namespace fstore::testing
