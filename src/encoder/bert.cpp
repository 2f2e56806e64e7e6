#include "encoder/bert.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "encoder/plugin.h"

namespace fstore::encoding {

namespace {

/// Reads the steps whose names share a prefix, and keeps any converted copies alive.
class StepReader {
 public:
  StepReader(const Safetensors& file, std::string prefix)
      : file_(file), prefix_(std::move(prefix)) {}

  /// The shape starts with the number of outputs.
  Affine operator()(const std::string& step, const std::vector<std::size_t>& shape) {
    return {floats(step + ".weight", shape), floats(step + ".bias", {shape[0]})};
  }

 private:
  std::span<const float> floats(const std::string& name, const std::vector<std::size_t>& shape) {
    const Tensor tensor = file_.tensor(prefix_ + name, shape);
    return tensor.floats(0, tensor.size(), buffers_.emplace_back());
  }

  const Safetensors& file_;
  std::string prefix_;
  std::deque<std::vector<float>> buffers_;
};

void pool(Pooling pooling, const float* rows, std::size_t count, std::span<float> vector) {
  std::copy_n(rows, vector.size(), vector.begin());
  if (pooling == Pooling::first) return;
  for (std::size_t token = 1; token < count; ++token) {
    const float* row = rows + token * vector.size();
    if (pooling == Pooling::mean) {  // a sum will do, as the vector is scaled afterwards
#pragma omp simd
      for (std::size_t i = 0; i < vector.size(); ++i) vector[i] += row[i];
    } else {
      for (std::size_t i = 0; i < vector.size(); ++i) vector[i] = std::max(vector[i], row[i]);
    }
  }
}

}  // namespace

Bert::Bert(const File& weights, const Settings& settings)
    : file_(weights), width_(settings.shape.width), pooling_(settings.pooling) {
  const Safetensors file(weights);
  const std::string root = file.has("bert.embeddings.word_embeddings.weight") ? "bert." : "";
  words_ = file.tensor(root + "embeddings.word_embeddings.weight", {settings.vocabulary, width_});
  positions_ = file.tensor(root + "embeddings.position_embeddings.weight", {0, width_});
  types_ = file.tensor(root + "embeddings.token_type_embeddings.weight", {0, width_});
  if (positions_.size() < settings.max_tokens * width_) file_.damaged("it has too few positions");

  network_.reset(FSTORE_PLUGIN_FUNCTION("network", fstore_new_network)(settings.shape));
  network_->set_input_norm(StepReader(file, root)("embeddings.LayerNorm", {width_}));
  parallel_for(settings.shape.layers, [&](std::size_t layer) {
    const std::size_t inner = settings.shape.inner_width;
    StepReader step(file, fmt::format("{}encoder.layer.{}.", root, layer));
    const LayerWeights steps{
        step("attention.self.query", {width_, width_}),
        step("attention.self.key", {width_, width_}),
        step("attention.self.value", {width_, width_}),
        step("attention.output.dense", {width_, width_}),
        step("attention.output.LayerNorm", {width_}),
        step("intermediate.dense", {inner, width_}),
        step("output.dense", {width_, inner}),
        step("output.LayerNorm", {width_}),
    };
    if (!network_->set_layer(layer, steps)) file_.damaged("a weight is not a finite number");
  });
}

void Bert::embed(std::span<const TokenIds> texts, std::size_t unpooled, float* vectors) const {
  std::vector<std::size_t> starts{0};
  for (const TokenIds& text : texts) starts.push_back(starts.back() + text.size());
  const auto memory = allocate_table(starts.back() * width_ * sizeof(float));
  auto* const states = static_cast<float*>(memory.get());

  std::vector<float> buffers[3];
  const float* type = types_.floats(0, width_, buffers[0]).data();
  float* row = states;
  for (const TokenIds& text : texts) {
    for (std::size_t at = 0; at < text.size(); ++at, row += width_) {
      const float* word = words_.floats(text[at] * width_, width_, buffers[1]).data();
      const float* position = positions_.floats(at * width_, width_, buffers[2]).data();
#pragma omp simd
      for (std::size_t i = 0; i < width_; ++i) row[i] = word[i] + type[i] + position[i];
    }
  }

  network_->run(states, starts);

  for (std::size_t text = 0; text < texts.size(); ++text) {
    const std::span<float> vector(vectors + text * width_, width_);
    const std::size_t count = texts[text].size();
    const std::size_t skipped = pooling_ == Pooling::first ? 0 : std::min(unpooled, count - 1);
    pool(pooling_, states + (starts[text] + skipped) * width_, count - skipped, vector);
    double squares = 0;
    for (const double value : vector) squares += value * value;
    if (!std::isnormal(squares)) file_.damaged("its weights give no finite vector");
    const double scale = 1 / std::sqrt(squares);
    for (float& value : vector) value = static_cast<float>(value * scale);
  }
}

}  // namespace fstore::encoding
