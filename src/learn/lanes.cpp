#include "learn/lanes.h"

#include "base/vector_code.h"

// These loops avoid Eigen, which fixes its instruction set at compile time.

namespace fstore {

namespace {

template <int Width>
struct Register {
  using Floats = typename Simd<Width>::Floats;
  using Words = typename Simd<Width>::Words;
  using FloatsAt = typename Simd<Width>::FloatsAt;
  using WordsAt = typename Simd<Width>::WordsAt;

  static FloatsAt& floats(Lanes<Width>& lanes) {
    return *reinterpret_cast<FloatsAt*>(lanes.data());
  }
  static WordsAt& words(Lanes<Width>& lanes) { return *reinterpret_cast<WordsAt*>(lanes.data()); }

  /// Accumulates `add(sum, x[j], table[j])` over the row, in two sums so that additions overlap.
  template <class Add>
  static Lanes<Width> sum(SparseRow x, const LaneTable<Width>& table, Add add) {
    Floats even{};
    Floats odd{};
    std::size_t i = 0;
    for (; i + 1 < x.size(); i += 2) {
      add(even, x[i].value, table[x[i].column]);
      add(odd, x[i + 1].value, table[x[i + 1].column]);
    }
    if (i < x.size()) add(even, x[i].value, table[x[i].column]);
    Lanes<Width> total;
    floats(total) = even + odd;
    return total;
  }

  /// Calls `change(table[j], x[j], step)` for each j.
  template <class Change>
  static void update(SparseRow x, Lanes<Width> step, LaneTable<Width>& table, Change change) {
    const Floats by = floats(step);
    Lanes<Width>* cells = &table[0];
    for (const Entry entry : x) change(cells[entry.column], entry.value, by);
  }
};

constexpr std::int32_t scale_bits = ScaledLane::scale_bits;

}  // namespace

template <int Width>
FSTORE_VECTOR_CODE Lanes<Width> Kernels<Width>::dot(SparseRow x, const Table& table) {
  using R = Register<Width>;
  return R::sum(x, table,
                [](auto& sum, float value, auto& cell) { sum += value * R::floats(cell); });
}

template <int Width>
FSTORE_VECTOR_CODE void Kernels<Width>::add(SparseRow x, const Lanes<Width>& step, Table& table) {
  using R = Register<Width>;
  R::update(x, step, table,
            [](auto& cell, float value, const auto& by) { R::floats(cell) += value * by; });
}

template <int Width>
FSTORE_VECTOR_CODE void Kernels<Width>::count(SparseRow x, const Lanes<Width>& step, Table& table) {
  using R = Register<Width>;
  R::update(x, step, table, [](auto& cell, float, const auto& by) { R::floats(cell) += by; });
}

template <int Width>
FSTORE_VECTOR_CODE Lanes<Width> Kernels<Width>::dot_weights(SparseRow x, const Table& table) {
  using R = Register<Width>;
  return R::sum(x, table, [](auto& sum, float value, auto& cell) {
    sum += value * reinterpret_cast<typename R::Floats>(R::words(cell) & ~scale_bits);
  });
}

template <int Width>
FSTORE_VECTOR_CODE Lanes<Width> Kernels<Width>::dot_scales(SparseRow x, const Table& table) {
  using R = Register<Width>;
  return ScaledLane::scale_step * R::sum(x, table, [](auto& sum, float value, auto& cell) {
           sum += value * value *
                  __builtin_convertvector(R::words(cell) & scale_bits, typename R::Floats);
         });
}

template <int Width>
FSTORE_VECTOR_CODE void Kernels<Width>::add_scaled(SparseRow x, const Lanes<Width>& step,
                                                   Table& table) {
  using R = Register<Width>;
  using Floats = typename R::Floats;
  using Words = typename R::Words;
  R::update(x, step * ScaledLane::scale_step, table, [](auto& cell, float value, const auto& by) {
    const Words scale = R::words(cell) & scale_bits;
    const Floats weight = reinterpret_cast<Floats>(R::words(cell) ^ scale) +
                          value * by * __builtin_convertvector(scale, Floats);
    R::words(cell) =
        ((reinterpret_cast<Words>(weight) + (scale_bits + 1) / 2) & ~scale_bits) | scale;
  });
}

template struct Kernels<1>;
template struct Kernels<wide>;

}  // namespace fstore
