#pragma once

#include <cstdint>
#include <span>

#include "base/labels.h"
#include "features/parts.h"
#include "learn/dense.h"

// A multi-layer perceptron with one hidden layer of rectified linear units. Unlike a kernel method,
// it has a size that does not grow with the examples, and it keeps none of them.

namespace fstore {

struct MlpSettings {
  std::size_t units;  // a multiple of `column_step`
  std::size_t steps;  // each on a batch of `mlp_batch` examples
  float input_dropout;
  std::uint64_t seed = 0;
};

constexpr std::size_t mlp_batch = 128;

/// Each layer has a row per input, and then a row of biases.
struct Mlp {
  Grid<float> hidden;
  Grid<float> output;  // has a column per category, and then padding

  /// Adds the other network's units, so that its scores times `weight` are added to this one's.
  void add(const Mlp& other, float weight);
};

/// Minimises each category's squared hinge loss, as the SVM does, by AdamW with dropout. The
/// vectors have length 1. `rows` says which of them to learn from, and may repeat a row to weight
/// it.
Mlp fit_mlp(const Grid<float>& vectors, const Labels& labels, Indices rows,
            const MlpSettings& settings);

/// A row's scores depend on no other row.
Scores score_mlp(MatrixView hidden, MatrixView output, const Grid<float>& vectors,
                 std::size_t categories);

}  // namespace fstore
