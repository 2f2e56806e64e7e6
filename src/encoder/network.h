#pragma once

#include <cstddef>
#include <span>

// The layers of a BERT model. They are implemented in a plugin, as oneDNN is slow to load.

namespace fstore::encoding {

/// Every width is a multiple of this, so that the vector code has no remainders to handle.
constexpr std::size_t size_step = 16;

struct NetworkShape {
  std::size_t layers = 0;
  std::size_t width = 0;
  std::size_t inner_width = 0;  // between the two halves of a feed-forward step
  std::size_t heads = 0;
  float epsilon = 0;  // added to the variance in layer normalisation
};

/// For a linear step, `weights` has a row for each output. For a layer norm it is one row.
struct Affine {
  std::span<const float> weights;
  std::span<const float> bias;
};

struct LayerWeights {
  Affine query, key, value, attention_output, attention_norm;
  Affine intermediate, output, output_norm;
};

class Network {
 public:
  virtual ~Network() = default;

  /// Copies the weights. Different layers may be set on different threads at once. False if a
  /// linear step has a number that is not finite, which quantising would hide.
  virtual bool set_layer(std::size_t layer, const LayerWeights& weights) = 0;
  virtual void set_input_norm(const Affine& norm) = 0;

  /// Replaces each token's embedding, a row of `states`, with the output of the last layer. Text i
  /// has the rows from `starts[i]` up to `starts[i + 1]`. Runs on the calling thread alone.
  virtual void run(float* states, std::span<const std::size_t> starts) const = 0;

  /// Does only the matrix products that so many tokens need, as a yardstick for `run`.
  virtual void run_products(std::size_t tokens) const = 0;
};

/// The plugin's entry point. The caller owns the result.
extern "C" [[gnu::visibility("default")]] Network* fstore_new_network(const NetworkShape& shape);

}  // namespace fstore::encoding
