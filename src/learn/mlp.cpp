#include "learn/mlp.h"

#include <algorithm>
#include <cmath>

#include "base/monitor.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/vector_code.h"

namespace fstore {

namespace {

// These were chosen by cross-validation on training splits.
constexpr float peak_rate = 3e-3F;
constexpr float weight_decay = 0.2F;
constexpr float hidden_dropout = 0.3F;
constexpr float input_gain = 10;  // brings the numbers of a unit vector near to 1

/// Room for a batch's inputs to a layer. The last column is 1, to be multiplied by the biases.
Grid<float> layer_inputs(std::size_t rows, std::size_t inputs) { return {rows, inputs + 1, 1}; }

/// Sets each value to 0 or, with the chance `kept`, multiplies it by `gain / kept`.
FSTORE_VECTOR_CODE void drop_out(std::span<float> values, float kept, float gain,
                                 std::uint32_t seed) {
  const auto limit = static_cast<std::uint32_t>(kept * 65536);
  const float factor = gain / kept;
  const auto count = static_cast<std::uint32_t>(values.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    std::uint32_t lot = (seed + i) * 0x9E3779B1U;
    lot = (lot ^ (lot >> 15)) * 0x85EBCA6BU;
    lot = (lot ^ (lot >> 13)) * 0xC2B2AE35U;
    values[i] *= (lot >> 16) < limit ? factor : 0.0F;
  }
}

/// Multiplies by `factor` the values whose gate is positive, and sets the others to 0.
FSTORE_VECTOR_CODE void gate(std::span<float> values, const float* gates, float factor) {
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = gates[i] > 0 ? values[i] * factor : 0.0F;
}

FSTORE_VECTOR_CODE void rectify(std::span<float> values) {
  for (float& value : values) value = std::max(value, 0.0F);
}

/// A layer's gradient, and the running moments of it that Adam keeps.
struct Optimiser {
  explicit Optimiser(const Grid<float>& layer)
      : gradient(layer.rows(), layer.columns()), mean(gradient), square(gradient) {}

  Grid<float> gradient, mean, square;
};

FSTORE_VECTOR_CODE void adam_step(std::span<float> weights, Optimiser& optimiser, float rate) {
  const float* __restrict gradient = optimiser.gradient.cells().data();
  float* __restrict mean = optimiser.mean.cells().data();
  float* __restrict square = optimiser.square.cells().data();
  const float shrink = 1 - rate * weight_decay;
  // The tiny terms keep a unit with no gradient clear of 0 / 0 and of slow subnormal numbers.
  for (std::size_t i = 0; i < weights.size(); ++i) {
    mean[i] = 0.9F * mean[i] + 0.1F * gradient[i] + 1e-25F;
    square[i] = 0.99F * square[i] + 0.01F * gradient[i] * gradient[i] + 1e-16F;
    weights[i] = shrink * weights[i] - rate * mean[i] / std::sqrt(square[i]);
  }
}

class MlpTrainer {
 public:
  MlpTrainer(const Grid<float>& vectors, const Labels& labels, Indices rows,
             const MlpSettings& settings)
      : vectors_(vectors),
        labels_(labels),
        rows_(std::move(rows)),
        settings_(settings),
        batch_(std::min(mlp_batch, rows_.size())),
        random_(settings.seed),
        mlp_{{vectors.columns() + 1, settings.units},
             {settings.units + 1, padded(labels.categories.size())}},
        of_hidden_(mlp_.hidden),
        of_output_(mlp_.output),
        inputs_(layer_inputs(batch_, vectors.columns())),
        units_(layer_inputs(batch_, settings.units)),
        errors_(batch_, mlp_.output.columns()),
        unit_errors_(batch_, settings.units) {}

  Mlp fit() {
    initialise();
    for (std::size_t step = 1, next = rows_.size(); step <= settings_.steps; ++step) {
      check_cancelled();
      if (next + batch_ > rows_.size()) {
        random_.shuffle(rows_);
        next = 0;
      }
      const float rate = peak_rate * std::min(step / 20.0F, 1 - (step - 1.0F) / settings_.steps);
      descend(std::span(rows_).subspan(next, batch_), rate);
      next += batch_;
    }
    for (float& weight : input_weights()) weight *= input_gain;
    return std::move(mlp_);
  }

 private:
  std::span<float> input_weights() {
    return mlp_.hidden.cells().first(vectors_.columns() * settings_.units);
  }

  void initialise() {
    for (float& weight : input_weights()) weight = 0.17 * (random_.fraction() - 0.5);
    const std::vector<std::uint32_t> sizes = labels_.select(rows_).sizes();
    // Multi-label categories share one threshold, which unequal costs would not suit.
    const float most_positive_cost = labels_.single() ? 4 : 1;
    for (std::size_t category = 0; category < sizes.size(); ++category) {
      const float share = static_cast<float>(sizes[category]) / rows_.size();
      mlp_.output[settings_.units][category] = 2 * share - 1;
      positive_costs_.push_back(
          std::clamp(std::sqrt((1 - share) / (share + 1e-9F)), 1.0F, most_positive_cost));
    }
  }

  void descend(std::span<const std::uint32_t> batch, float rate) {
    const std::size_t dimensions = vectors_.columns();
    const std::size_t units = settings_.units;
    const auto lot = [&] { return random_.below(0xFFFFFFFF); };
    // A short vector, such as a user may bring, cannot spare many of its numbers.
    const float kept = std::clamp(32.0F / dimensions, 1 - settings_.input_dropout, 1.0F);
    for (std::size_t i = 0; i < batch_; ++i) {
      std::ranges::copy(vectors_[batch[i]], inputs_[i].begin());
      drop_out(inputs_[i].first(dimensions), kept, input_gain, lot());
    }
    multiply(MatrixView::of(inputs_), MatrixView::of(mlp_.hidden), units_);
    for (std::size_t i = 0; i < batch_; ++i) {
      rectify(units_[i]);
      drop_out(units_[i].first(units), 1 - hidden_dropout, 1, lot());
    }
    multiply(MatrixView::of(units_), MatrixView::of(mlp_.output), errors_);
    for (std::size_t i = 0; i < batch_; ++i) to_errors(errors_[i], labels_.of_row[batch[i]]);

    const Grid<float> backwards = padded_transpose(MatrixView::of(mlp_.output).slice(0, units));
    multiply(MatrixView::of(errors_).first_columns(positive_costs_.size()),
             MatrixView::of(backwards), unit_errors_);
    for (std::size_t i = 0; i < batch_; ++i)
      gate(unit_errors_[i], units_[i].data(), 1 / (1 - hidden_dropout));
    multiply(MatrixView::of(units_).transposed(), MatrixView::of(errors_), of_output_.gradient);
    multiply(MatrixView::of(inputs_).transposed(), MatrixView::of(unit_errors_),
             of_hidden_.gradient);
    adam_step(mlp_.output.cells(), of_output_, rate);
    adam_step(mlp_.hidden.cells(), of_hidden_, rate);
  }

  /// Replaces each score with the derivative of its loss.
  void to_errors(std::span<float> scores, std::span<const std::uint32_t> own) const {
    const std::size_t categories = positive_costs_.size();
    for (float& score : scores.first(categories)) score = std::max(score + 1, 0.0F);
    for (const std::uint32_t category : own)
      scores[category] = std::min(scores[category] - 2, 0.0F) * positive_costs_[category];
    std::ranges::fill(scores.subspan(categories), 0);
  }

  const Grid<float>& vectors_;
  const Labels& labels_;
  Indices rows_;
  MlpSettings settings_;
  std::size_t batch_;
  Random random_;
  Mlp mlp_;
  Optimiser of_hidden_, of_output_;
  std::vector<float> positive_costs_;
  Grid<float> inputs_, units_, errors_, unit_errors_;
};

}  // namespace

void Mlp::add(const Mlp& other, float weight) {
  const std::size_t own = hidden.columns();
  const std::size_t units = own + other.hidden.columns();
  Mlp both{{other.hidden.rows(), units}, {units + 1, other.output.columns()}};
  for (std::size_t row = 0; row < other.hidden.rows(); ++row) {
    if (own != 0) std::ranges::copy(hidden[row], both.hidden[row].begin());
    std::ranges::copy(other.hidden[row], both.hidden[row].subspan(own).begin());
  }
  const std::size_t columns = both.output.columns();
  if (own != 0) {
    std::ranges::copy(output.cells().first(own * columns), both.output.cells().begin());
    std::ranges::copy(output[own], both.output[units].begin());
  }
  const std::span<float> rest = both.output.cells().subspan(own * columns);
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] += weight * other.output.cells()[i];
  *this = std::move(both);
}

Mlp fit_mlp(const Grid<float>& vectors, const Labels& labels, Indices rows,
            const MlpSettings& settings) {
  return MlpTrainer(vectors, labels, std::move(rows), settings).fit();
}

Scores score_mlp(MatrixView hidden, MatrixView output, const Grid<float>& vectors,
                 std::size_t categories) {
  Scores scores(vectors.rows(), categories);
  const auto score_range = [&](std::size_t begin, std::size_t end) {
    Grid<float> inputs = layer_inputs(end - begin, vectors.columns());
    Grid<float> units = layer_inputs(end - begin, hidden.columns);
    Grid<float> outputs(end - begin, output.columns);
    for (std::size_t row = begin; row < end; ++row)
      std::ranges::copy(vectors[row], inputs[row - begin].begin());
    multiply(MatrixView::of(inputs), hidden, units);
    rectify(units.cells());
    multiply(MatrixView::of(units), output, outputs);
    for (std::size_t row = begin; row < end; ++row)
      std::ranges::copy(outputs[row - begin].first(categories), scores[row].begin());
  };
  parallel_ranges(vectors.rows(), mlp_batch, score_range);
  return scores;
}

}  // namespace fstore
