// BERT's layers (Devlin et al. 2019). Each is
//   states = norm(states + attention(states))
//   states = norm(states + output(gelu(intermediate(states))))
// The states stay floats, and only the inputs of the products are quantised, a token at a time.

#include "encoder/network.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>
#include <vector>

#include "encoder/plugins/linear.h"

namespace fstore::encoding {

namespace {

ByteRows from_row(const ByteRows& rows, std::size_t first) {
  return {rows.bytes + first * rows.width, rows.scales + first, rows.width};
}

struct NormWeights {
  NormWeights() = default;
  explicit NormWeights(const Affine& norm)
      : gains(norm.weights.begin(), norm.weights.end()),
        biases(norm.bias.begin(), norm.bias.end()) {}

  std::vector<float> gains, biases;
};

struct Layer {
  Buffer packed;
  Linear query_key_value, attention_output, intermediate, output;
  NormWeights attention_norm, output_norm;
};

struct ByteBuffer {
  Buffer bytes, scales;

  ByteRows reserve(std::size_t rows, std::size_t width) {
    return {bytes.reserve<std::uint8_t>(rows * width), scales.reserve<RowScale>(rows), width};
  }
};

/// The memory of one run.
struct Workspace {
  ByteBuffer states, context, inner;
  Buffer sums, attention;
  ProductScratch products;
};

class QuantizedNetwork : public Network {
 public:
  explicit QuantizedNetwork(const NetworkShape& shape)
      : shape_(shape),
        tripling_(engine_, shape.width, 3 * shape.width),
        square_(engine_, shape.width, shape.width),
        widening_(engine_, shape.width, shape.inner_width),
        narrowing_(engine_, shape.inner_width, shape.width),
        layers_(shape.layers) {}

  bool set_layer(std::size_t number, const LayerWeights& weights) override {
    const SingleThreaded single_threaded;
    Layer& layer = layers_[number];
    char* next = layer.packed.reserve<char>(tripling_.packed_bytes() + square_.packed_bytes() +
                                            widening_.packed_bytes() + narrowing_.packed_bytes());
    const auto linear = [&](const Multiplier& multiplier, std::initializer_list<Affine> parts) {
      return Linear(multiplier, parts, std::exchange(next, next + multiplier.packed_bytes()));
    };
    layer.query_key_value = linear(tripling_, {weights.query, weights.key, weights.value});
    layer.attention_output = linear(square_, {weights.attention_output});
    layer.intermediate = linear(widening_, {weights.intermediate});
    layer.output = linear(narrowing_, {weights.output});
    layer.attention_norm = NormWeights(weights.attention_norm);
    layer.output_norm = NormWeights(weights.output_norm);
    return layer.query_key_value.is_finite() && layer.attention_output.is_finite() &&
           layer.intermediate.is_finite() && layer.output.is_finite();
  }

  void set_input_norm(const Affine& norm) override { input_norm_ = NormWeights(norm); }

  void run(float* states, std::span<const std::size_t> starts) const override {
    with_workspace([&](Workspace& work) {
      const std::size_t tokens = starts.back();
      const ByteRows bytes = work.states.reserve(tokens, shape_.width);
      kernels().normalize(states, tokens, norm(input_norm_), bytes);
      for (const Layer& layer : layers_) {
        // Short texts are taken a few at a time, so that their keys stay in the cache.
        for (std::size_t first = 0, end = 1; end < starts.size(); first = end++) {
          while (end + 1 < starts.size() && starts[end + 1] - starts[first] <= 2 * block_rows)
            ++end;
          attend(layer, starts.subspan(first, end - first + 1), states, bytes, work);
        }
        feed_forward(layer, tokens, states, bytes, work);
      }
    });
  }

  void run_products(std::size_t tokens) const override {
    with_workspace([&](Workspace& work) {
      const std::size_t widest = std::max(3 * shape_.width, shape_.inner_width);
      const ByteRows input = work.inner.reserve(block_rows, widest);
      std::fill_n(input.bytes, block_rows * widest, 1);
      auto* sums = work.sums.reserve<std::int32_t>(block_rows * widest);
      for (const Layer& layer : layers_) {
        for (const Linear* linear : {&layer.query_key_value, &layer.attention_output,
                                     &layer.intermediate, &layer.output}) {
          for (std::size_t row = 0; row < tokens; row += block_rows) {
            linear->apply(input, std::min(block_rows, tokens - row), sums, work.products);
          }
        }
      }
    });
  }

 private:
  Norm norm(const NormWeights& weights) const {
    return {weights.gains.data(), weights.biases.data(), shape_.epsilon};
  }

  /// Workspaces are reused, because fresh memory costs a page fault for every few tokens.
  template <class Work>
  void with_workspace(Work work) const {
    const SingleThreaded single_threaded;
    std::list<Workspace> mine;
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.emplace_front();
    mine.splice(mine.begin(), idle_, idle_.begin());
    lock.unlock();
    work(mine.front());
    lock.lock();
    idle_.splice(idle_.begin(), mine);
  }

  void attend(const Layer& layer, std::span<const std::size_t> starts, float* states,
              const ByteRows& bytes, Workspace& work) const {
    const std::size_t first = starts.front(), tokens = starts.back() - first, width = shape_.width;
    const ByteRows input = from_row(bytes, first), context = work.context.reserve(tokens, width);
    auto* sums = work.sums.reserve<std::int32_t>(tokens * 3 * width);
    void* scratch =
        work.attention.reserve<char>(kernels().attention_bytes(tokens, width, shape_.heads));

    Product text = layer.query_key_value.apply(input, tokens, sums, work.products);
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
      text.rows = starts[i + 1] - starts[i];
      kernels().attend(text, shape_.heads, scratch, from_row(context, starts[i] - first));
      text.sums += text.rows * text.width;
      text.scales += text.rows;
    }
    add_and_normalize(layer.attention_output, layer.attention_norm, context, tokens,
                      states + first * width, input, work);
  }

  void feed_forward(const Layer& layer, std::size_t tokens, float* states, const ByteRows& bytes,
                    Workspace& work) const {
    const ByteRows inner = work.inner.reserve(tokens, shape_.inner_width);
    auto* sums = work.sums.reserve<std::int32_t>(block_rows * shape_.inner_width);
    for (std::size_t row = 0; row < tokens; row += block_rows) {
      const std::size_t rows = std::min(block_rows, tokens - row);
      kernels().gelu(layer.intermediate.apply(from_row(bytes, row), rows, sums, work.products),
                     from_row(inner, row));
    }
    add_and_normalize(layer.output, layer.output_norm, inner, tokens, states, bytes, work);
  }

  void add_and_normalize(const Linear& linear, const NormWeights& weights, const ByteRows& input,
                         std::size_t tokens, float* states, const ByteRows& out,
                         Workspace& work) const {
    auto* sums = work.sums.reserve<std::int32_t>(block_rows * shape_.width);
    for (std::size_t row = 0; row < tokens; row += block_rows) {
      const std::size_t rows = std::min(block_rows, tokens - row);
      kernels().add_and_normalize(linear.apply(from_row(input, row), rows, sums, work.products),
                                  states + row * shape_.width, norm(weights), from_row(out, row));
    }
  }

  NetworkShape shape_;
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  Multiplier tripling_, square_, widening_, narrowing_;
  NormWeights input_norm_;
  std::vector<Layer> layers_;
  mutable std::mutex mutex_;
  mutable std::list<Workspace> idle_;
};

}  // namespace

Network* fstore_new_network(const NetworkShape& shape) {
  const SingleThreaded single_threaded;
  return new QuantizedNetwork(shape);
}

}  // namespace fstore::encoding
