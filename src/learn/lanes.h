#pragma once

#include <Eigen/Core>
#include <bit>

#include "base/memory.h"
#include "features/sparse_matrix.h"

// Many categories are trained in one pass over the matrix: each has a lane of a short vector, and
// a feature's weights for all of them share a cache line.

namespace fstore {

constexpr int wide = 16;

template <int Width>
using Lanes = Eigen::Array<float, Width, 1>;

/// Lanes for each feature.
template <int Width>
using LaneTable = RandomTable<Lanes<Width>>;

/// Training is memory-bound. So with feature scaling, one float holds both weight and scale: the
/// weight's lowest 11 bits are replaced by the scale, in fixed point.
struct ScaledLane {
  static constexpr std::int32_t scale_bits = 0x7FF;
  static constexpr float scale_step = 1.0F / 128;

  static float weight(float lane) {
    return std::bit_cast<float>(std::bit_cast<std::int32_t>(lane) & ~scale_bits);
  }
  static float scale(float lane) {
    return (std::bit_cast<std::int32_t>(lane) & scale_bits) * scale_step;
  }

  /// A lane with this scale and a weight of 0.
  static float of_scale(float scale) {
    const float halfway_up = scale / scale_step + 0.5F;
    return std::bit_cast<float>(std::min(static_cast<std::int32_t>(halfway_up), scale_bits));
  }
};

/// The inner loops, for widths 1 and `wide`. They run on the widest vector instructions that the
/// processor has, and round alike on all of them. Below, x is the row and j its columns.
template <int Width>
struct Kernels {
  using Table = LaneTable<Width>;

  /// Σ x[j]·table[j]
  static Lanes<Width> dot(SparseRow x, const Table& table);

  /// table[j] += x[j]·step
  static void add(SparseRow x, const Lanes<Width>& step, Table& table);

  /// table[j] += step
  static void count(SparseRow x, const Lanes<Width>& step, Table& table);

  // For tables of ScaledLanes.

  /// Σ x[j]·weight[j]
  static Lanes<Width> dot_weights(SparseRow x, const Table& table);

  /// Σ x[j]²·scale[j]
  static Lanes<Width> dot_scales(SparseRow x, const Table& table);

  /// weight[j] += x[j]·step·scale[j]
  static void add_scaled(SparseRow x, const Lanes<Width>& step, Table& table);
};

}  // namespace fstore
