#pragma once

#include <utility>

namespace fstore {

/// Sets a variable, and restores its old value at the end of the scope.
template <class T>
struct Swapped {
  Swapped(T& variable, T value) : variable(variable), old(std::exchange(variable, value)) {}
  ~Swapped() { variable = old; }

  T& variable;
  T old;
};

}  // namespace fstore
