#pragma once

#include <vector>

#include "learn/category_scaling.h"
#include "learn/lanes.h"
#include "learn/learner.h"

namespace fstore {

enum class Loss { squared_hinge, logistic };

struct SvmSettings {
  Loss loss = Loss::squared_hinge;
  float cost = 1;
  bool scaled = true;    // as learn/category_scaling.h describes
  bool balanced = true;  // as SvmOptions describes
  float bias = 1;        // the value of the constant feature
  float prune = 0;
  std::uint64_t seed = 0;
};

/// Some of the examples, with the number of them that hold each feature.
struct TrainingRows {
  TrainingRows(const Examples& examples, Indices chosen);

  Indices rows;
  std::vector<std::uint32_t> frequencies;
  std::vector<float> levels;         // ln(n + s) − ln s, s being the smoothing, for every count n
  double total = 0;                  // of the frequencies
  std::vector<std::uint32_t> sizes;  // of the categories
  bool single_label;
};

/// What a block has learnt, with a row per feature in `cells` if it is scaled, else in `weights`.
struct BlockWeights {
  Indices categories;  // the category of each bias and offset
  Ragged<Entry> weights;
  Ragged<ScaledCell> cells;
  std::vector<float> biases;
  std::vector<float> offsets;
};

/// The SVMs of up to Width categories, trained together by dual coordinate descent (Hsieh, Chang,
/// Lin, Keerthi and Sundararajan, 2008). Logistic regression differs only in the step.
template <int Width>
class SvmBlock {
 public:
  SvmBlock(const Examples& examples, const SvmSettings& settings);

  /// Discards the last fit, and sets the categories to train next.
  void start(std::span<const std::uint32_t> categories);

  /// Warm-starts from the last fit's dual variables. Stops when a pass changes each category's
  /// duals by at most `tolerance` times their norm. Throws if that takes too many passes.
  void fit(const TrainingRows& training, float tolerance);

  /// The dual variables, with a row per example and a column per category.
  void read_duals(const Grid<float>& duals);
  void write_duals(Grid<float>& duals) const;

  /// Fills this block's columns of `scores`, which has a row for each of `rows`.
  void score(const Indices& rows, Scores& scores) const;

  BlockWeights result() const;

 private:
  using Vector = Lanes<Width>;
  using Kernel = Kernels<Width>;

  struct RowState {
    Vector alpha;   // the dual variables
    Vector sign;    // y; 0 in lanes with no category
    Vector shrink;  // brings the scaled row to length 1
  };

  struct Snapshot {
    Vector alpha;
    Vector gradient;  // of the dual objective
  };

  void fit_scaling(const TrainingRows& training);
  void fit_balance(const TrainingRows& training);
  Vector diagonal_of(const RowState& state) const;
  Vector step_for(std::uint32_t row, const Vector& margin) const;
  Vector dot(SparseRow row) const;
  Vector shrink_of(SparseRow row) const;
  void add_row(std::uint32_t row, const Vector& step);
  void prefetch(std::uint32_t row) const;
  void extrapolate(const Indices& rows, std::vector<Snapshot>& earlier);
  void descend(const Indices& rows, float tolerance);

  const Examples& examples_;
  SvmSettings settings_;
  Indices categories_;  // by lane
  std::vector<RowState> rows_;
  float bias_step_;
  std::vector<float> squares_;          // of each row's length, plus `bias_step_`
  LaneTable<Width> table_;              // weights; if scaled, ScaledLanes of weight·r and r²
  std::vector<std::uint16_t> present_;  // by feature: a bit for each lane whose category has it
  Vector offsets_ = Vector::Zero();
  Vector bias_;
  Vector positive_cost_;
  Vector rarity_;  // added to the scores
};

}  // namespace fstore
