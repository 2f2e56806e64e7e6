#pragma once

#include <cstddef>
#include <cstdint>

// The arithmetic between the matrix products. Each function finishes one product and quantises the
// input of the next in the same pass. kernels.cpp is compiled once for each instruction set.

namespace fstore::encoding {

/// A byte of a quantised row stands for `step * byte + offset`.
struct RowScale {
  float step, offset;
};

/// Rows of activations as bytes, each row with a scale of its own.
struct ByteRows {
  std::uint8_t* bytes;
  RowScale* scales;
  std::size_t width;
};

/// The integer sums of a product, with what turns them into the outputs of a linear step:
///   output = (row.step * sum + row.offset * weight_sum) * weight_step + bias
struct Product {
  std::int32_t* sums;
  const RowScale* scales;  // of the input's rows
  std::size_t rows, width;
  const float *weight_sums, *weight_steps, *biases;  // one for each column
};

struct Norm {
  const float *gains, *biases;
  float epsilon;
};

struct Kernels {
  /// Rounds a row of weights to whole numbers from -limit to limit. The step is not finite if a
  /// weight is not.
  void (*quantize_weights)(const float* weights, std::size_t count, float limit, std::int8_t* out,
                           float& step, float& sum);

  /// Applies layer normalisation to the states, in place.
  void (*normalize)(float* states, std::size_t rows, const Norm& norm, const ByteRows& out);

  /// The same, after adding the product to the states.
  void (*add_and_normalize)(const Product& product, float* states, const Norm& norm,
                            const ByteRows& out);

  /// Overwrites the product's sums.
  void (*gelu)(const Product& product, const ByteRows& out);

  /// Self-attention among the tokens of one text. A row of the product holds a token's query, key
  /// and value. `scratch` is aligned to 64 bytes, and has `attention_bytes` of them.
  void (*attend)(const Product& product, std::size_t heads, void* scratch, const ByteRows& out);
  std::size_t (*attention_bytes)(std::size_t tokens, std::size_t width, std::size_t heads);
};

extern const Kernels baseline_kernels, avx2_kernels, avx512_kernels;

}  // namespace fstore::encoding
