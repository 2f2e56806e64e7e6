#include "jobs/tune.h"

#include <algorithm>

#include "base/progress.h"
#include "base/strings.h"
#include "jobs/analysis.h"
#include "jobs/ranking.h"
#include "jobs/recipe.h"
#include "learn/learners.h"
#include "learn/svm.h"
#include "model/validation.h"

namespace fstore {

namespace {

constexpr double above_noise = 0.002;
constexpr double unless_worse = -above_noise;  // for what usually helps

struct Change {
  std::string description;
  Flag option;
  std::string value;            // for blocks, those to add or reweight; for the cost, a factor
  double needed = above_noise;  // the gain in merit for which it is kept
};

/// The most promising first.
std::vector<Change> changes_for(const Corpus& corpus, const std::string& analysis,
                                bool multi_label) {
  const bool is_short = corpus.sequences.items.size() < 30 * corpus.rows();
  const bool alphabetic = !corpus.is_ideographic();  // or else the default has characters already
  const auto chars = [&](int length, double weight) {
    return fmt::format("{}+chars:title,text:{}={}", analysis, length, weight);
  };
  std::vector<Change> changes;
  const auto add = [&](bool applies, Change change) {
    if (applies) changes.push_back(std::move(change));
  };
  add(!is_short, {"the first 60 words", option::blocks, "title,text:1^60=0.7", unless_worse});
  add(alphabetic, {"character 4-grams", option::blocks, chars(4, 1), unless_worse});
  add(is_short && alphabetic,
      {"pairs of words apart", option::blocks, "title,text:2^100~30=1.2", unless_worse});
  add(is_short && alphabetic, {"character 2- and 3-grams", option::blocks,
                               chars(2, 0.5) + " " + chars(3, 0.5), unless_worse});
  add(true, {"a higher cost", option::cost, "2"});
  add(true, {"heavier pairs", option::blocks, "title,text:2=1.2"});
  add(true, {"no scaling", option::scaling, "none"});
  add(multi_label, {"a threshold per category", option::thresholds, "category"});
  add(true, {"a second stage", option::second_stage, "true"});
  add(corpus.has_titles(), {"the title's pairs", option::blocks, "title:2=0.4"});
  add(true, {"a lower cost", option::cost, "0.5"});
  add(alphabetic, {"unstemmed words", option::blocks, analysis + "+unstemmed:title,text:1=0.7"});
  add(true, {"trigrams", option::blocks, "title,text:3=0.5"});
  add(true, {"novel pairs", option::blocks, "title,text:2*=0.3"});
  add(!is_short, {"presence rather than counts", option::weighting, "idf"});
  // Last, because it makes every later fit slower.
  add(!is_short && !multi_label && corpus.sequences.items.size() < 10'000'000,
      {"terms of one document", option::min_documents, "1", 0});
  return changes;
}

std::string with_blocks(const std::string& blocks, const std::string& added) {
  std::vector<std::string_view> specs = split(blocks, " ");
  const auto unweighted = [](std::string_view spec) { return spec.substr(0, spec.find('=')); };
  for (const std::string_view spec : split(added, " ")) {
    const auto same = std::ranges::find(specs, unweighted(spec), unweighted);
    (same == specs.end() ? specs.emplace_back() : *same) = spec;
  }
  return join(specs, " ");
}

Options changed(Options options, const Change& change) {
  if (change.option.name == option::blocks.name) {
    return options.set(option::blocks, with_blocks(options.text(option::blocks), change.value));
  }
  if (change.option.name == option::cost.name) {
    return options.set(option::cost, fmt::format("{}", options.number(option::cost, 0, 1e6) *
                                                           std::stod(change.value)));
  }
  return options.set(change.option, change.value);
}

class Search {
 public:
  Search(const Job& job, std::size_t most_folds)
      : session_(job.session()),
        best_options_(complete_recipe(session_, job.options)),
        validation_(*session_.training(), best_options_),
        folds_(std::min(most_folds, validation_.folds())) {
    if (folds_ == 0) fail("there are too few training documents to tune on; leave out --tune");
    while (best_.scores.size() < folds_) validation_.try_fold(recipe_of(best_options_), {}, best_);
    log("the default", validation_.judge(best_options_, best_, folds_), folds_, true);
  }

  void attempt(const Change& change) {
    const Options options = changed(best_options_, change);
    const Recipe recipe = recipe_of(options);
    const bool same_fit = change.option.name == option::thresholds.name ||
                          change.option.name == option::second_stage.name;
    // A change that is too far behind after any fold gets no more.
    const double hopeless = change.needed == above_noise ? above_noise : -0.01;
    Validation::Trial trial = same_fit ? best_ : Validation::Trial();
    for (std::size_t folds = same_fit ? folds_ : 1;; ++folds) {
      if (!same_fit) validation_.try_fold(recipe, best_, trial);
      const Metrics metrics = validation_.judge(options, trial, folds);
      const double gain = merit(metrics) - merit(validation_.judge(best_options_, best_, folds));
      if (folds < folds_ && gain > hopeless) continue;
      const bool kept = folds == folds_ && gain > change.needed;
      log(change.description, metrics, folds, kept);
      if (!kept) return;
      best_options_ = options;
      best_ = std::move(trial);
      return;
    }
  }

  Tuning result() const { return {best_options_, fmt::format("[{}]", join(log_, ","))}; }

 private:
  static double merit(const Metrics& metrics) { return metrics.micro_f1 + 0.05 * metrics.macro_f1; }

  Recipe recipe_of(const Options& options) const {
    std::vector<RunInput> inputs;
    return make_recipe(session_, options, inputs);
  }

  void log(const std::string& change, const Metrics& metrics, std::size_t folds, bool kept) {
    log_.push_back(
        fmt::format(R"({{"change":{},"folds":{},"micro_f1":{},"macro_f1":{},"kept":{}}})",
                    json_quote(change), folds, metrics.micro_f1, metrics.macro_f1, kept));
  }

  Session& session_;
  Options best_options_;
  Validation validation_;
  std::size_t folds_;
  Validation::Trial best_;
  std::vector<std::string> log_;
};

}  // namespace

Tuning tune(const Job& job) {
  const Options& given = job.options;
  if (given.text(option::learner) != "svm")
    fail("--tune is for the default learner; leave out --learner");
  if (given.has(option::features) || given.has(option::extra_features)) {
    fail("--tune chooses the features itself; leave out --features and --extra-features");
  }
  const std::shared_ptr<Dataset> training = job.session().training();
  require_two_categories(*training);
  const StoredAnalysis analysis = job.session().analysis(given.text(option::analysis));
  const Corpus& corpus = training->corpus(analysis.analysis);

  std::vector<Change> changes = changes_for(corpus, analysis.name, !training->labels.single());
  std::erase_if(changes, [&](const Change& change) { return given.has(change.option); });
  changes.resize(std::min<std::size_t>(changes.size(), given.integer(option::budget, 1, 1000) - 1));

  constexpr std::size_t large = 500'000;  // stems
  Progress progress("tuning", changes.size() + 1);
  Search search(job, corpus.sequences.items.size() < large ? 4 : 2);
  for (const Change& change : changes) {
    progress.advance();
    search.attempt(change);
  }
  return search.result();
}

}  // namespace fstore
