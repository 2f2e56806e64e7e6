#include "model/tuning.h"

#include <algorithm>

#include "base/monitor.h"
#include "model/trials.h"

namespace fstore {

namespace {

constexpr double above_noise = 0.002;
constexpr double unless_worse = -above_noise;  // for changes that usually help

struct Change {
  std::string description;
  std::function<void(Recipe&)> apply;
  double needed = above_noise;  // the gain in `merit` needed to keep the change
  bool refits = true;           // false if it only changes how scores become labels
};

SvmOptions& svm(Recipe& recipe) { return std::get<SvmOptions>(recipe.learner); }

/// Adds the blocks to the recipe. For a block that is already there, only the weight changes.
std::function<void(Recipe&)> with_blocks(std::vector<BlockSpec> added) {
  return [added = std::move(added)](Recipe& recipe) {
    std::vector<BlockSpec>& blocks = recipe.blocks.value();
    for (const BlockSpec& block : added) {
      const auto same = std::ranges::find_if(blocks, [&](BlockSpec other) {
        other.weight = block.weight;
        return other == block;
      });
      (same == blocks.end() ? blocks.emplace_back() : *same) = block;
    }
  };
}

/// Candidate changes to the options that the user left unset, the most promising first.
std::vector<Change> changes_for(Recipe given, const Recipe& start, const Corpus& corpus,
                                bool multi_label) {
  const bool is_short = corpus.sequences.items.size() < 30 * corpus.rows();
  const bool blocks = !given.blocks;
  const bool letters = blocks && !corpus.is_ideographic();  // CJK has characters by default
  const bool has_subwords = std::ranges::any_of(start.blocks.value(), [](const BlockSpec& block) {
    return block.variant == BlockSpec::Variant::subwords;
  });
  const auto variant = [&](std::size_t length, float weight,
                           BlockSpec::Variant kind = BlockSpec::Variant::chars) {
    return BlockSpec{length, weight, Fields::both, {}, false, given.analysis, kind};
  };
  const auto cost_times = [](double factor) {
    return [factor](Recipe& recipe) { svm(recipe).cost.value() *= factor; };
  };
  std::vector<Change> changes;
  const auto add = [&](bool applies, Change change) {
    if (applies) changes.push_back(std::move(change));
  };
  add(blocks && !is_short,
      {"the first 60 words", with_blocks({{1, 0.7, Fields::both, {60}}}), unless_worse});
  add(letters, {"character 4-grams", with_blocks({variant(4, 1)}),
                has_subwords ? above_noise : unless_worse});
  add(letters && is_short,
      {"pairs of words apart", with_blocks({{2, 1.2, Fields::both, {100, 30}}}), unless_worse});
  add(letters && is_short && has_subwords, {"character 2-grams", with_blocks({variant(2, 0.5)})});
  add(letters && is_short && !has_subwords,
      {"character 2- and 3-grams", with_blocks({variant(2, 0.5), variant(3, 0.5)}), unless_worse});
  add(!svm(given).cost, {"a higher cost", cost_times(2)});
  add(blocks, {"heavier pairs", with_blocks({{2, 1.2}})});
  add(!svm(given).scaled, {"no scaling", [](Recipe& recipe) { svm(recipe).scaled = false; }});
  add(multi_label && !svm(given).adjustment.thresholds_by_category,
      {"a threshold per category",
       [](Recipe& recipe) { svm(recipe).adjustment.thresholds_by_category = true; }, above_noise,
       false});
  add(!svm(given).adjustment.second_stage,
      {"a second stage", [](Recipe& recipe) { svm(recipe).adjustment.second_stage = true; },
       above_noise, false});
  add(blocks && corpus.has_titles(), {"the title's pairs", with_blocks({{2, 0.4, Fields::title}})});
  add(!svm(given).cost, {"a lower cost", cost_times(0.5)});
  add(letters, {"unstemmed words", with_blocks({variant(1, 0.7, BlockSpec::Variant::unstemmed)})});
  add(blocks, {"trigrams", with_blocks({{3, 0.5}})});
  add(blocks, {"novel pairs", with_blocks({{.length = 2, .weight = 0.3, .novel = true}})});
  add(!given.weighting && !is_short,
      {"presence rather than counts", [](Recipe& recipe) { recipe.weighting = Weighting::idf; }});
  // This one comes last, because it makes every later fit slower.
  add(!given.min_documents && !is_short && !multi_label &&
          corpus.sequences.items.size() < 10'000'000,
      {"terms of one document", [](Recipe& recipe) { recipe.min_documents = 1; }, 0});
  return changes;
}

class Search {
 public:
  Search(const Recipe& start, const std::shared_ptr<Dataset>& training, const Catalog& catalog,
         std::size_t most_folds)
      : result_{start},
        trials_(start, training, catalog),
        folds_(std::min(most_folds, trials_.folds())) {
    if (folds_ == 0) fail("there are too few training documents to tune on");
    while (best_.scores.size() < folds_) trials_.try_fold(start, {}, best_);
    log("the default", trials_.measure(start, best_, folds_), folds_, true);
  }

  void attempt(const Change& change) {
    Recipe recipe = result_.recipe;
    change.apply(recipe);
    // Stop early if the change is too far behind after any fold.
    const double hopeless = change.needed == above_noise ? above_noise : -0.01;
    Trials::Trial trial = change.refits ? Trials::Trial() : best_;
    for (std::size_t folds = change.refits ? 1 : folds_;; ++folds) {
      if (change.refits) trials_.try_fold(recipe, best_, trial);
      const Metrics metrics = trials_.measure(recipe, trial, folds);
      const double gain = merit(metrics) - merit(trials_.measure(result_.recipe, best_, folds));
      if (folds < folds_ && gain > hopeless) continue;
      const bool kept = folds == folds_ && gain > change.needed;
      log(change.description, metrics, folds, kept);
      if (!kept) return;
      result_.recipe = recipe;
      best_ = std::move(trial);
      return;
    }
  }

  const Tuned& result() const { return result_; }

 private:
  static double merit(const Metrics& metrics) { return metrics.micro_f1 + 0.05 * metrics.macro_f1; }

  void log(const std::string& change, const Metrics& metrics, std::size_t folds, bool kept) {
    result_.search.push_back({change, folds, metrics.micro_f1, metrics.macro_f1, kept});
  }

  Tuned result_;
  Trials trials_;
  std::size_t folds_;
  Trials::Trial best_;
};

}  // namespace

OptionList TuneOptions::options() {
  return {flag_option("tune", "Search for better options, on the training split alone", tune),
          number_option("budget", "N", "When tuning, the most candidates to try (default: 16)",
                        budget, 1, 1000)};
}

Tuned choose_recipe(const Recipe& recipe, const TuneOptions& options,
                    const std::shared_ptr<Dataset>& training, const Catalog& catalog) {
  if (options.budget && !options.tune) throw OptionError("budget", "has no effect without tuning");
  const Recipe start = completed(recipe, *training, catalog);
  if (!options.tune) return {start};
  if (!std::holds_alternative<SvmOptions>(recipe.learner))
    throw OptionError("tune", "is for the default learner alone");
  if (recipe.features || !recipe.extra_features.empty() || !recipe.matrix.empty())
    throw OptionError("tune", "chooses the features itself, so it takes no feature set or view");
  require_two_categories(*recipe.categories.added_to(training));
  const Corpus& corpus = training->corpus(catalog.analysis(recipe.analysis));
  std::vector<Change> changes = changes_for(recipe, start, corpus, !training->labels.single());
  changes.resize(std::min(changes.size(), options.budget.value_or(16) - 1));

  constexpr std::size_t large = 500'000;  // stems
  Progress progress("tuning", changes.size() + 1);
  Search search(start, recipe.categories.added_to(training), catalog,
                corpus.sequences.items.size() < large ? 4 : 2);
  for (const Change& change : changes) {
    progress.advance();
    search.attempt(change);
  }
  return search.result();
}

}  // namespace fstore
