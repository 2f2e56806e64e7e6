#pragma once

#include <utility>

namespace fstore {

/// Holds a new value in a variable for as long as it lives.
template <class T>
struct Swapped {
  Swapped(T& variable, T value) : variable(variable), old(std::exchange(variable, value)) {}
  ~Swapped() { variable = old; }

  T& variable;
  T old;
};

}  // namespace fstore
