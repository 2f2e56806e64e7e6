#include "encoder/plugins/kernels.h"

#include "encoder/plugins/lanes.h"

// This file calls no function of the standard library, because the linker could give the whole
// plugin a copy of it that only the newest processors can run.

namespace fstore::encoding {

namespace {

using std::int32_t;
using std::size_t;

constexpr size_t round_up(size_t count, size_t step) { return (count + step - 1) / step * step; }
constexpr size_t least(size_t a, size_t b) { return a < b ? a : b; }

/// The factor that takes `largest` to `limit`.
float scale_to(float limit, float largest) { return largest > 1e-30F ? limit / largest : 1; }

Floats output(const Product& product, size_t row, RowScale scale, size_t column) {
  const Floats sums = to_floats(load(product.sums + row * product.width + column));
  return (scale.step * sums + scale.offset * load(product.weight_sums + column)) *
             load(product.weight_steps + column) +
         load(product.biases + column);
}

/// The range of a row, which always includes 0.
struct Range {
  Floats low{}, high{};

  Floats include(Floats values) {
    low = smaller(low, values);
    high = larger(high, values);
    return values;
  }
};

void quantize(const float* values, const Range& range, const ByteRows& out, size_t row) {
  const float below = largest_of(magnitude(range.low)), above = largest_of(magnitude(range.high));
  // One of the 255 steps is kept spare, because the zero point is rounded too.
  const float scale = scale_to(254, below + above);
  const float zero = (below * scale + 0.5F) + rounder;
  const size_t width = out.width;
  std::uint8_t* bytes = out.bytes + row * width;
  for (size_t i = 0; i < width; i += lanes)
    store_low_bytes(load(values + i) * scale + zero, bytes + i);
  out.scales[row] = {1 / scale, (rounder - zero) / scale};
}

void quantize_weights(const float* weights, size_t count, float limit, std::int8_t* out,
                      float& step, float& sum) {
  Ints magnitudes{};
  for (size_t i = 0; i < count; i += lanes)
    magnitudes = larger(magnitudes, magnitude(load(weights + i)));
  const float largest = largest_of(magnitudes), scale = scale_to(limit, largest);
  Floats sums{};
  for (size_t i = 0; i < count; i += lanes) {
    const Floats rounded = load(weights + i) * scale + rounder;
    store_low_bytes(rounded, out + i);
    sums += rounded - rounder;
  }
  step = largest / limit;
  sum = sum_of(sums);
}

/// Normalises `input(column)` into `state`.
template <class Input>
void normalize_row(Input input, float* state, Norm norm, const ByteRows& out, size_t row) {
  const size_t width = out.width;
  Floats sums{}, squares{};
  for (size_t i = 0; i < width; i += lanes) {
    const Floats values = store(state + i, input(i));
    sums += values;
    squares += values * values;
  }
  const float mean = sum_of(sums) / width, variance = sum_of(squares) / width - mean * mean;
  const float scale = 1 / __builtin_sqrtf((variance < 0 ? 0 : variance) + norm.epsilon);
  Range range;
  for (size_t i = 0; i < width; i += lanes) {
    const Floats standard = load(state + i) * scale - mean * scale;
    store(state + i, range.include(standard * load(norm.gains + i) + load(norm.biases + i)));
  }
  quantize(state, range, out, row);
}

void normalize(float* states, size_t rows, const Norm& norm, const ByteRows& out) {
  for (size_t row = 0; row < rows; ++row) {
    float* state = states + row * out.width;
    normalize_row([=](size_t i) { return load(state + i); }, state, norm, out, row);
  }
}

void add_and_normalize(const Product& given, float* states, const Norm& norm, const ByteRows& out) {
  const Product product =
      given;  // a copy cannot be changed by the stores, so it stays in registers
  for (size_t row = 0; row < product.rows; ++row) {
    float* state = states + row * out.width;
    const RowScale scale = product.scales[row];
    normalize_row([&](size_t i) { return load(state + i) + output(product, row, scale, i); }, state,
                  norm, out, row);
  }
}

/// x·Φ(x) to within 0.001, by a minimax polynomial for Φ that reaches 0 and 1 at ±3.5.
Floats gelu_of(Floats x) {
  const Floats clamped = smaller(larger(x, all(-3.5F)), all(3.5F)), square = clamped * clamped;
  Floats sum = -4.0145231e-07F * square + 2.305423e-05F;
  sum = sum * square - 0.000556682364F;
  sum = sum * square + 0.00742076535F;
  sum = sum * square - 0.0613137998F;
  sum = sum * square + 0.395292632F;
  return x * (sum * clamped + 0.5F);
}

void gelu(const Product& given, const ByteRows& out) {
  const Product product = given;
  for (size_t row = 0; row < product.rows; ++row) {
    // Every row passes through the memory of the first, which stays in the nearest cache.
    auto* values = reinterpret_cast<float*>(product.sums);
    const RowScale scale = product.scales[row];
    Range range;
#pragma GCC unroll 2
    for (size_t i = 0; i < product.width; i += lanes) {
      store(values + i, range.include(gelu_of(output(product, row, scale, i))));
    }
    quantize(values, range, out, row);
  }
}

/// 2 to the power of x, to within 0.01%. Below -2 it gives a quarter, which rounds to 0.
Floats power_of_two(Floats x) {
  x = larger(x, all(-2));
  const Floats whole = x + rounder, rest = x - (whole - rounder);
  const Floats power =
      ((0.0551717656F * rest + 0.24261123F) * rest + 0.693260978F) * rest + 0.999928072F;
  return Floats(Bits(power) + (Bits(whole) << 23));
}

/// softmax(Q·Kᵀ / √size)·V for one text, a head at a time, in 16-bit integers. Each lane holds one
/// query, so the softmax needs no sums across lanes and no masks.
class Attention {
 public:
  Attention(size_t tokens, size_t width, size_t heads)
      : tokens_(tokens),
        rows_(round_up(tokens, 2 * lanes)),
        width_(width),
        size_(width / heads),
        pairs_(round_up(size_, 2 * lanes) / 2) {}

  /// Gives each array its place in `scratch`, unless that is null. Returns the bytes that they
  /// take.
  size_t lay_out(void* scratch) {
    size_t used = 0;
    const auto place = [&]<class T>(T*& array, size_t count) {
      if (scratch) array = static_cast<T*>(scratch) + used;
      used += count;
    };
    place(floats_, rows_ * size_);
    place(queries_, rows_ * pairs_);
    place(keys_, rows_ * pairs_);
    place(values_, rows_ * size_ / 2);
    place(block_, 2 * lanes * pairs_);
    place(scores_, 2 * lanes * rows_);
    place(mixed_, 2 * lanes * size_);
    place(context_, rows_ * width_);
    return 4 * used;
  }

  void run(const Product& product, const ByteRows& out) {
    // The limits keep every sum within 31 bits.
    const float limit = __builtin_sqrtf(0x1p30F / size_) - 1;
    constexpr float value_limit = 1023;
    weight_bits_ = least(14, __builtin_clz(tokens_) - 11);

    for (size_t column = 0; column < width_; column += size_) {
      const float query_scale = scale_to(limit, read(product, column));
      pair_columns(query_scale, queries_);
      const float key_scale = scale_to(limit, read(product, width_ + column));
      pair_columns(key_scale, keys_);
      value_scale_ = scale_to(value_limit, read(product, 2 * width_ + column));
      pair_rows();
      constexpr float log2_e = 1.44269504F;
      score_scale_ = log2_e / __builtin_sqrtf(size_) / query_scale / key_scale;

      size_t first = 0;
      for (; first + lanes < tokens_; first += 2 * lanes) attend_block<2>(first, column);
      if (first < tokens_) attend_block<1>(first, column);
    }

    for (size_t row = 0; row < tokens_; ++row) {
      const float* values = context_ + row * width_;
      Range range;
      for (size_t i = 0; i < width_; i += lanes) range.include(load(values + i));
      quantize(values, range, out, row);
    }
  }

 private:
  static constexpr size_t tile = lanes == 16 ? 8 : 4;  // as many rows as the registers hold

  /// Puts one head's queries, keys or values in `floats_`. Returns the largest magnitude.
  float read(const Product& given, size_t column) const {
    const Product product = given;
    const size_t tokens = tokens_, size = size_;
    float* const floats = floats_;
    Ints magnitudes{};
    for (size_t row = 0; row < tokens; ++row) {
      const RowScale scale = product.scales[row];
      for (size_t i = 0; i < size; i += lanes) {
        const Floats values =
            store(floats + row * size + i, output(product, row, scale, column + i));
        magnitudes = larger(magnitudes, magnitude(values));
      }
    }
    return largest_of(magnitudes);
  }

  /// Rounds `floats_` into pairs within each row. The last row is repeated to fill its vector.
  void pair_columns(float scale, int32_t* out) const {
    const size_t tokens = tokens_, size = size_;
    const float* const floats = floats_;
    for (size_t row = 0; row < round_up(tokens, lanes); ++row) {
      const float* values = floats + least(row, tokens - 1) * size;
      for (size_t i = 0; i < size; i += 2 * lanes, out += lanes) {
        const Floats high = i + lanes < size ? load(values + i + lanes) : Floats{};
        store(out, pair_up(load(values + i) * scale + rounder, high * scale + rounder));
      }
    }
  }

  /// Rounds `floats_` into pairs from neighbouring rows.
  void pair_rows() const {
    const size_t tokens = tokens_, size = size_;
    const float scale = value_scale_;
    const float* values = floats_;
    int32_t* out = values_;
    for (size_t row = 0; row < tokens; row += 2, values += 2 * size, out += size) {
      for (size_t i = 0; i < size; i += lanes) {
        const Floats high = row + 1 < tokens ? load(values + size + i) : Floats{};
        store(out + i, pair_up(load(values + i) * scale + rounder, high * scale + rounder));
      }
    }
  }

  /// sums[row] = Σ over k of left[row * row_step + k * depth_step] · right[k]
  template <size_t Vectors>
  [[gnu::always_inline]] static void multiply(const int32_t* left, size_t row_step,
                                              size_t depth_step, const int32_t* right, size_t depth,
                                              Ints (&sums)[tile][Vectors]) {
    size_t k = 0;
    do {
#pragma GCC unroll 8
      for (size_t row = 0; row < tile; ++row) {
#pragma GCC unroll 2
        for (size_t v = 0; v < Vectors; ++v) {
          sums[row][v] = add_products(sums[row][v], load(right + v * lanes), left[row * row_step]);
        }
      }
      left += depth_step;
      right += Vectors * lanes;
    } while (++k < depth);
  }

  /// Copies a square of 32-bit cells, transposed.
  static void copy_transposed(const void* from, size_t from_step, void* to, size_t to_step) {
    Ints square[lanes];
#pragma GCC unroll 16
    for (size_t i = 0; i < lanes; ++i)
      square[i] = load(static_cast<const int32_t*>(from) + i * from_step);
    transpose(square);
#pragma GCC unroll 16
    for (size_t i = 0; i < lanes; ++i) store(static_cast<int32_t*>(to) + i * to_step, square[i]);
  }

  /// Computes the context of `Vectors * lanes` queries.
  template <size_t Vectors>
  void attend_block(size_t first, size_t column) const {
    constexpr size_t span = Vectors * lanes;
    const size_t tokens = tokens_, pairs = pairs_, size = size_;
    int32_t* const scores = scores_;
    for (size_t query = 0; query < span; query += lanes) {
      for (size_t i = 0; i < pairs; i += lanes) {
        copy_transposed(queries_ + (first + query) * pairs + i, pairs, block_ + i * span + query,
                        span);
      }
    }

    Ints highest[Vectors];
    for (Ints& lowest : highest) lowest = INT32_MIN - Ints{};
    for (size_t key = 0; key < tokens; key += tile) {
      Ints sums[tile][Vectors] = {};
      multiply<Vectors>(keys_ + key * pairs, pairs, 1, block_, pairs, sums);
#pragma GCC unroll 8
      for (size_t row = 0; row < tile; ++row) {
#pragma GCC unroll 2
        for (size_t v = 0; v < Vectors; ++v) {
          store(scores + (key + row) * span + v * lanes, sums[row][v]);
          highest[v] = larger(highest[v], sums[row][v]);
        }
      }
    }

    // The weights of each two keys replace the scores, in the first half of the array.
    Floats shares[Vectors];
    const float score_scale = score_scale_, weight_bits = weight_bits_;
    for (size_t v = 0; v < Vectors; ++v) {
      const Floats shift = weight_bits - to_floats(highest[v]) * score_scale;
      const auto weight = [&](size_t key) {
        const Floats score = to_floats(load(scores + key * span + v * lanes));
        return power_of_two(score * score_scale + shift) + rounder;
      };
      Ints totals{};
      const auto keep = [&](size_t key, Floats low, Floats high) {
        const Ints both = store(scores + key / 2 * span + v * lanes, pair_up(low, high));
        totals = add_products(totals, both, 0x10001);
      };
      size_t key = 0;
      for (; key + 1 < tokens; key += 2) keep(key, weight(key), weight(key + 1));
      if (key < tokens) keep(key, weight(key), Floats{});
      shares[v] = 1 / (to_floats(totals) * value_scale_);
    }

    float* const mixed = mixed_;
    for (size_t i = 0; i < size; i += tile) {
      Ints sums[tile][Vectors] = {};
      multiply<Vectors>(values_ + i, 1, size, scores, (tokens + 1) / 2, sums);
#pragma GCC unroll 8
      for (size_t row = 0; row < tile; ++row) {
#pragma GCC unroll 2
        for (size_t v = 0; v < Vectors; ++v) {
          store(mixed + (i + row) * span + v * lanes, to_floats(sums[row][v]) * shares[v]);
        }
      }
    }
    for (size_t query = 0; query < span; query += lanes) {
      for (size_t i = 0; i < size; i += lanes) {
        copy_transposed(mixed + i * span + query, span,
                        context_ + (first + query) * width_ + column + i, width_);
      }
    }
  }

  size_t tokens_, rows_, width_;
  size_t size_;   // of a head
  size_t pairs_;  // of numbers in a query or a key
  float score_scale_ = 0, value_scale_ = 0;
  float weight_bits_ = 0;  // the highest score gets a weight of 2 to this power
  float *floats_ = nullptr, *mixed_ = nullptr, *context_ = nullptr;
  int32_t *queries_ = nullptr, *keys_ = nullptr, *values_ = nullptr;
  int32_t *block_ = nullptr, *scores_ = nullptr;  // of the queries in hand, one in each lane
};

void attend(const Product& product, size_t heads, void* scratch, const ByteRows& out) {
  Attention attention(product.rows, out.width, heads);
  attention.lay_out(scratch);
  attention.run(product, out);
}

size_t attention_bytes(size_t tokens, size_t width, size_t heads) {
  return Attention(tokens, width, heads).lay_out(nullptr);
}

}  // namespace

const Kernels FSTORE_KERNELS = {quantize_weights, normalize,      add_and_normalize, gelu,
                                attend,           attention_bytes};

}  // namespace fstore::encoding
