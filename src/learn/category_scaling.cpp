#include "learn/category_scaling.h"

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/parallel.h"
#include "base/vector_code.h"
#include "learn/linear.h"

// A feature's row has one of two layouts, told apart by its size. A sparse row has two words per
// cell, with r² stored relative to its value in a category that lacks the feature. A feature with
// many cells has a full row instead: one packed word per category, which SIMD reads much faster.

namespace fstore {

namespace {

constexpr std::size_t lanes = 16;
using Vector = Simd<lanes>;

struct RowStart {
  static constexpr std::string_view element_type = "if";

  std::uint32_t start;
  float level;
};

std::size_t row_size(std::size_t cells, std::size_t categories) {
  const bool full = 2 * cells >= categories || (cells >= 12 && 6 * cells >= categories);
  return full ? categories : 2 * cells;
}

float absent_square(float offset, float level) { return scaling_floor + std::abs(offset - level); }
float weight_of(std::uint32_t packed) { return std::bit_cast<float>(packed & 0xFFFF0000); }

/// Replaces the low 16 bits with r² − `absent`, as a signed number of steps.
std::uint32_t relative_to(float absent, std::uint32_t packed) {
  return (packed & 0xFFFF0000) | ((packed - ScaledCell::pack(0, absent)) & 0xFFFF);
}

FSTORE_VECTOR_CODE void finish_scores(const float* dots, const float* squares, const float* biases,
                                      std::span<double> scores) {
  for (std::size_t c = 0; c < scores.size(); ++c)
    scores[c] = double{dots[c]} * shrink_factor(squares[c]) + biases[c];
}

class ScaledClassifier : public Classifier {
 public:
  explicit ScaledClassifier(const Parts& parts)
      : biases_(parts.get<float>("biases").all()),
        rows_(parts.get<RowStart>("rows")),
        words_(parts.get<std::uint32_t>("cells")),
        parts_(parts) {
    const auto offsets = parts.get<float>("offsets").all();
    if (offsets.size() != biases_.size()) damaged_model();
    offsets_.assign(offsets.begin(), offsets.end());
    offsets_.resize((offsets.size() + lanes - 1) / lanes * lanes);
  }

  void score(SparseRow features, std::span<double> scores) const override {
    if (scores.size() != biases_.size()) damaged_model();
    const std::vector<float> sums = sum(features);
    finish_scores(sums.data(), sums.data() + offsets_.size(), biases_.data(), scores);
  }

  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override {
    std::vector<Reason> reasons;
    for (const Entry feature : category_vector(features, category)) {
      each_weight(feature.column, [&](std::uint32_t of, double weight) {
        if (of == category)
          reasons.push_back({Reason::Kind::feature, feature.column, feature.value * weight});
      });
    }
    reasons.push_back({Reason::Kind::bias, 0, biases_[category]});
    return reasons;
  }

  /// The stored weights already include each feature's r, so only the normalisation remains.
  std::vector<Entry> category_vector(SparseRow features, std::uint32_t category) const override {
    const float shrink = shrink_factor(sum(features).at(offsets_.size() + category));
    std::vector<Entry> scaled(features.begin(), features.end());
    for (Entry& entry : scaled) entry.value *= shrink;
    return scaled;
  }

  std::vector<Weight> weights(std::uint32_t feature) const override {
    std::vector<Weight> found;
    each_weight(feature, [&](std::uint32_t category, double weight) {
      found.push_back({feature, category, weight});
    });
    return found;
  }

  std::vector<double> biases() const override { return {biases_.begin(), biases_.end()}; }

 private:
  struct CellRow {
    const std::uint32_t* words;  // readable for `lanes` more than `size`
    std::uint32_t size;
    float level;
  };

  // A row, with its feature's value in the document at hand.
  struct FullRow {
    const std::uint32_t* words;
    float x;
  };
  struct SparseCells {
    const std::uint32_t* words;
    float x;
    std::uint32_t size;
    float level;
  };

  CellRow row(std::uint32_t feature) const {
    const auto bounds = rows_.slice(feature, 2);
    const std::uint32_t size = bounds[1].start - bounds[0].start;
    return {words_.slice(bounds[0].start, std::size_t{size} + lanes).data(), size, bounds[0].level};
  }

  template <class Visit>
  void each_weight(std::uint32_t feature, Visit visit) const {
    const auto [words, size, level] = row(feature);
    const bool full = size == biases_.size();
    for (std::uint32_t i = 0; i < size; i += full ? 1 : 2) {
      const std::uint32_t category = full ? i : words[i];
      if (category >= biases_.size()) damaged_model();
      const float weight = weight_of(words[full ? i : i + 1]);
      if (weight != 0) visit(category, weight);
    }
  }

  /// Σ x·weight for each lane of `offsets_`, then Σ x²·r² for each.
  std::vector<float> sum(SparseRow features) const {
    // In stages, so that the reads of many features are under way at once.
    for (const Entry feature : features) rows_.prefetch(feature.column);
    const auto full = std::make_unique_for_overwrite<FullRow[]>(features.size());
    const auto sparse = std::make_unique_for_overwrite<SparseCells[]>(features.size());
    std::size_t full_count = 0;
    std::size_t sparse_count = 0;
    for (const Entry feature : features) {
      const auto [words, size, level] = row(feature.column);
      __builtin_prefetch(words);
      __builtin_prefetch(words + lanes);
      // Written to both lists, and kept in one, so that there is no branch to mispredict.
      full[full_count] = {words, feature.value};
      sparse[sparse_count] = {words, feature.value, size, level};
      full_count += size == biases_.size() ? 1 : 0;
      sparse_count += size == biases_.size() ? 0 : 1;
    }

    std::vector<float> sums(2 * offsets_.size());
    float* squares = sums.data() + offsets_.size();
    add_lanes({full.get(), full_count}, {sparse.get(), sparse_count}, sums.data(), squares);
    add_cells({sparse.get(), sparse_count}, sums.data(), squares);
    return sums;
  }

  /// Adds the full rows, and the sparse rows' default r². `add_cells` then adds the sparse cells.
  FSTORE_VECTOR_CODE void add_lanes(std::span<const FullRow> full,
                                    std::span<const SparseCells> sparse, float* dots,
                                    float* squares) const {
    using Floats = Vector::Floats;
    using Words = Vector::Words;
    for (std::size_t c = 0; c < offsets_.size(); c += lanes) {
      Floats dot{};
      Floats steps{};
      for (const FullRow& row : full) {
        __builtin_prefetch(row.words + c + 2 * lanes);
        const Words packed = *reinterpret_cast<const Vector::WordsAt*>(row.words + c);
        dot += row.x * reinterpret_cast<Floats>(packed & ~0xFFFF);
        steps += row.x * row.x * __builtin_convertvector(packed & 0xFFFF, Floats);
      }
      Floats absent{};
      const Floats offsets = *reinterpret_cast<const Vector::FloatsAt*>(&offsets_[c]);
      for (const SparseCells& row : sparse) {
        const Words magnitude = reinterpret_cast<Words>(offsets - row.level) & 0x7FFFFFFF;
        absent += row.x * row.x * (scaling_floor + reinterpret_cast<Floats>(magnitude));
      }
      *reinterpret_cast<Vector::FloatsAt*>(dots + c) = dot;
      *reinterpret_cast<Vector::FloatsAt*>(squares + c) = ScaledCell::step * steps + absent;
    }
  }

  void add_cells(std::span<const SparseCells> sparse, float* dots, float* squares) const {
    const std::size_t categories = biases_.size();
    for (const auto& [words, value, size, level] : sparse) {
      const float x = value;
      const float x_steps = x * x * ScaledCell::step;
      for (const std::uint32_t* cell = words; cell < words + size; cell += 2) {
        const std::uint32_t c = cell[0];
        if (c >= categories) damaged_model();
        dots[c] += x * weight_of(cell[1]);
        squares[c] += x_steps * static_cast<std::int16_t>(cell[1]);
      }
    }
  }

  std::span<const float> biases_;
  std::vector<float> offsets_;  // padded to a multiple of `lanes`
  Array<RowStart> rows_;
  Array<std::uint32_t> words_;
  Parts parts_;  // keeps `biases_` alive
};

}  // namespace

Parts scaled_parts(const Ragged<ScaledCell>& cells, const std::vector<float>& levels,
                   std::vector<float> offsets, std::vector<float> biases) {
  const std::size_t categories = biases.size();
  std::vector<RowStart> rows(cells.size() + 1);
  std::size_t end = 0;
  for (std::size_t feature = 0; feature < cells.size(); ++feature) {
    rows[feature].level = levels[feature];
    rows[feature + 1].start = end += row_size(cells[feature].size(), categories);
  }
  if (end != rows.back().start)
    fail("the model would be over 16 GB; prune more weights, or leave out rare terms");

  std::vector<std::uint32_t> words(end + lanes);
  parallel_ranges(cells.size(), 8192, [&](std::size_t first, std::size_t last) {
    for (std::size_t feature = first; feature < last; ++feature) {
      std::uint32_t* row = &words[rows[feature].start];
      if (rows[feature + 1].start - rows[feature].start != categories) {
        for (const ScaledCell cell : cells[feature]) {
          *row++ = cell.category;
          *row++ = relative_to(absent_square(offsets[cell.category], levels[feature]), cell.packed);
        }
        continue;
      }
      for (std::size_t c = 0; c < categories; ++c)
        row[c] = ScaledCell::pack(0, absent_square(offsets[c], levels[feature]));
      for (const ScaledCell cell : cells[feature]) row[cell.category] = cell.packed;
    }
  });

  Parts parts;
  parts.put("rows", std::move(rows));
  parts.put("cells", std::move(words), "f");  // the high half of a packed word is a float's
  parts.put("offsets", std::move(offsets));
  parts.put("biases", std::move(biases));
  return parts;
}

std::unique_ptr<Classifier> open_scaled(const Parts& parts) {
  if (parts.has("cells")) return std::make_unique<ScaledClassifier>(parts);
  return std::make_unique<LinearClassifier>(parts);
}

}  // namespace fstore
