#include "learn/svm.h"

#include <optional>

#include "base/error.h"
#include "base/monitor.h"
#include "base/parallel.h"
#include "learn/adjustment.h"
#include "learn/category_scaling.h"
#include "learn/linear.h"
#include "learn/svm_block.h"

namespace fstore {

namespace {

/// Concatenates `member` of all the blocks, feature by feature, and frees the originals.
template <class Cell>
Ragged<Cell> side_by_side(std::vector<BlockWeights>& blocks, Ragged<Cell> BlockWeights::*member) {
  if (blocks.size() == 1) return std::move(blocks[0].*member);
  Ragged<Cell> joined;
  joined.starts.assign((blocks[0].*member).starts.size(), 0);
  for (const BlockWeights& block : blocks) {
    std::ranges::transform(joined.starts, (block.*member).starts, joined.starts.begin(),
                           std::plus());
  }
  joined.items.resize(joined.starts.back());
  parallel_ranges(joined.size(), 8192, [&](std::size_t begin, std::size_t end) {
    Cell* next = joined.items.data() + joined.starts[begin];
    for (std::size_t feature = begin; feature < end; ++feature) {
      for (const BlockWeights& block : blocks) {
        for (const Cell cell : (block.*member)[feature]) *next++ = cell;
      }
    }
  });
  for (BlockWeights& block : blocks) block.*member = {};
  return joined;
}

std::vector<float> joined(const std::vector<BlockWeights>& blocks,
                          std::vector<float> BlockWeights::*member) {
  std::vector<float> all;
  for (const BlockWeights& block : blocks) {
    all.resize(std::max<std::size_t>(all.size(), std::ranges::max(block.categories) + 1));
    for (std::size_t lane = 0; lane < block.categories.size(); ++lane)
      all[block.categories[lane]] = (block.*member)[lane];
  }
  return all;
}

std::size_t block_count(const Labels& labels) {
  return (labels.categories.size() + wide - 1) / wide;
}

/// A binary problem needs only one lane, because the second class mirrors the first.
bool has_two_classes(const Labels& labels) {
  return labels.categories.size() == 2 && labels.single();
}

void mirror(Scores& scores) {
  for (std::size_t row = 0; row < scores.rows(); ++row) scores[row][1] = -scores[row][0];
}

/// The second of two classes: the same scaling, and the opposite score.
BlockWeights mirrored(BlockWeights block) {
  for (Entry& entry : block.weights.items) entry = {1, -entry.value};
  for (ScaledCell& cell : block.cells.items) cell = {1, cell.packed ^ 0x80000000};
  block.categories = {1};
  block.biases[0] = -block.biases[0];
  return block;
}

class Svm : public Learner {
 public:
  /// Takes completed options.
  Svm(const SvmOptions& options, Loss loss, std::uint64_t seed)
      : settings_{loss,
                  static_cast<float>(options.cost.value()),
                  options.scaled.value(),
                  options.balanced.value(),
                  static_cast<float>(options.bias.value()),
                  static_cast<float>(options.prune.value()),
                  seed},
        tolerance_(options.tolerance.value()) {
    if (loss == Loss::logistic && settings_.balanced)
      throw OptionError("balance", "rare works only with the learner svm");
  }

  Parts fit(const Examples& examples) const override {
    return fit_with_holdout(examples, {}).parts;
  }

  std::unique_ptr<Classifier> open(const Parts& parts) const override { return open_scaled(parts); }

  Scores score_held_out(const Examples& examples, const Fold& holdout,
                        Grid<float>& duals) const override {
    const TrainingRows kept(examples, holdout.kept);
    Scores held_out(holdout.held_out.size(), examples.labels.categories.size());
    if (duals.rows() == 0) duals = {examples.matrix.rows(), held_out.columns()};
    each_block(examples, [&](auto& solver, std::size_t /*block*/) {
      solver.read_duals(duals);
      solver.fit(kept, 2 * tolerance_);
      solver.score(holdout.held_out, held_out);
      solver.write_duals(duals);
    });
    if (has_two_classes(examples.labels)) mirror(held_out);
    return held_out;
  }

  Fit fit_with_holdout(const Examples& examples, const Fold& holdout) const override {
    std::optional<TrainingRows> kept;
    std::optional<TrainingRows> all;
    alongside([&] { all.emplace(examples, all_rows(examples.matrix.rows())); },
              [&] { kept.emplace(examples, holdout.kept); });
    Scores held_out(holdout.held_out.size(), examples.labels.categories.size());
    std::vector<BlockWeights> blocks(block_count(examples.labels));
    Progress progress("training", 2 * blocks.size());
    each_block(examples, [&](auto& solver, std::size_t block) {
      if (!holdout.held_out.empty()) {
        // A loose tolerance is enough: this fit only sets thresholds and warm-starts the next.
        solver.fit(*kept, 4 * tolerance_);
        solver.score(holdout.held_out, held_out);
      }
      progress.advance();
      solver.fit(*all, tolerance_);
      blocks[block] = solver.result();
      progress.advance();
    });
    if (has_two_classes(examples.labels)) {
      blocks.push_back(mirrored(blocks[0]));
      mirror(held_out);
    }

    std::vector<float> biases = joined(blocks, &BlockWeights::biases);
    if (!settings_.scaled) {
      return {linear_parts(side_by_side(blocks, &BlockWeights::weights), std::move(biases)),
              std::move(held_out)};
    }
    std::vector<float> levels(all->frequencies.size());
    std::ranges::transform(all->frequencies, levels.begin(),
                           [&](std::uint32_t count) { return all->levels[count]; });
    return {scaled_parts(side_by_side(blocks, &BlockWeights::cells), levels,
                         joined(blocks, &BlockWeights::offsets), std::move(biases)),
            std::move(held_out)};
  }

 private:
  /// Calls `work(solver, block)` on any thread, with the solver set to that block's categories.
  template <class Work>
  void each_block(const Examples& examples, Work work) const {
    const std::size_t categories = examples.labels.categories.size();
    if (categories == 1 || has_two_classes(examples.labels)) {
      SvmBlock<1> solver(examples, settings_);
      solver.start(Indices{0});
      return work(solver, 0);
    }
    // Group by size: in a block of small categories, most rows clear all margins and are skipped.
    const std::vector<std::uint32_t> sizes = examples.labels.sizes();
    Indices order = all_rows(categories);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::uint32_t category) { return sizes[category]; });
    const std::size_t blocks = block_count(examples.labels);
    PerThread<SvmBlock<wide>> solvers([&] { return SvmBlock<wide>(examples, settings_); });
    parallel_for(blocks, [&](std::size_t block) {
      const std::size_t first = block * categories / blocks;
      solvers.local().start(
          std::span(order).subspan(first, (block + 1) * categories / blocks - first));
      work(solvers.local(), block);
    });
  }

  SvmSettings settings_;
  float tolerance_;
};

}  // namespace

OptionList SvmOptions::options() {
  static constexpr Choice<bool> scalings[] = {{"category", true}, {"none", false}};
  static constexpr Choice<bool> balances[] = {{"rare", true}, {"none", false}};
  return OptionList{
             choice_option(
                 "scaling",
                 "svm, logistic: scale each term by how well it tells the category from the rest "
                 "(the default); with none, the next options default to the textbook method",
                 scaled, scalings),
             number_option("cost", "C", "svm, logistic: the inverse of the regularisation strength",
                           cost, 1e-6, 1e6),
             choice_option("balance", "svm: make errors on rare categories cost more", balanced,
                           balances),
             number_option("bias", "X",
                           "svm, logistic: the value of the constant feature, up to 10", bias, 0,
                           10),
             number_option("name-examples", "N",
                           "svm, logistic: count a small category's name as N examples of it",
                           name_examples, 0, 100),
             number_option("tolerance", "X",
                           "svm, logistic: stop when a pass changes the fit by this share",
                           tolerance, 1e-5, 1),
             number_option("prune", "X", "svm, logistic: store no weight smaller than this", prune,
                           0, 1)} +
         adjustment.options();
}

void SvmOptions::complete() {
  const bool scales = scaled.emplace(scaled.value_or(true));
  cost = cost.value_or(scales ? 0.5 : 1);
  balanced = balanced.value_or(scales);
  bias = bias.value_or(scales ? 0.3 : 1);
  name_examples = name_examples.value_or(scales ? 2 : 0);
  tolerance = tolerance.value_or(scales ? 0.07 : 0.01);
  prune = prune.value_or(scales ? 0.02 : 0);
  adjustment.thresholds_by_category = adjustment.thresholds_by_category.value_or(false);
}

void LogisticOptions::complete() {
  cost = cost.value_or(30);
  balanced = balanced.value_or(false);
  SvmOptions::complete();
}

std::unique_ptr<Learner> SvmOptions::make(std::uint32_t seed) const {
  SvmOptions full = *this;
  full.complete();
  return std::make_unique<Svm>(full, Loss::squared_hinge, seed);
}

std::unique_ptr<Learner> LogisticOptions::make(std::uint32_t seed) const {
  LogisticOptions full = *this;
  full.complete();
  return std::make_unique<Svm>(full, Loss::logistic, seed);
}

}  // namespace fstore
