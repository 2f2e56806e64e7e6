// Checksums catch accidents, but a stranger can make them match. So a model must refuse or work,
// whatever its parts hold. The input picks a trained model, then lists changes to its parts.

#include <fuzzer/FuzzedDataProvider.h>

#include "harness.h"
#include "learn/learners.h"
#include "model/explanation.h"
#include "model/training.h"
#include "text/analyzer_pool.h"

using namespace fstore;

namespace {

constexpr Text texts[] = {{"wheat", "wheat exports rose"},        {"oil", "oil prices fell"},
                          {"", "rates rose and oil prices rose"}, {"corn", "corn and wheat fell"},
                          {"oil", "crude oil exports"},           {"rates", "bank rates fell"}};

Dataset documents(bool multi_label) {
  Dataset all;
  all.labels.categories = {"grain", "oil", "rates"};
  std::vector<Text> rows;
  for (std::uint32_t row = 0; row < 120; ++row) {
    all.ids.push_back(row);
    all.text_hashes.push_back(row);
    rows.push_back(texts[row % 6]);
    if (multi_label && row % 6 == 2) all.labels.of_row.items.push_back(1);
    all.labels.of_row.add_row(Indices{row % 3});
  }
  all.load_corpus = [rows](const Analysis& analysis) {
    Corpus corpus{analysis};
    AnalyzerPool pool(analysis);
    pool.analyse(rows, corpus.sequences);
    for (StemId stem = 0; stem < pool.stems().size(); ++stem)
      corpus.spellings.add_row(pool.stems()[stem]);
    return corpus;
  };
  return all;
}

std::vector<Parts> trained_models() {
  limit_threads(1);
  std::vector<Parts> models;
  for (const char* learner : {"svm", "rocchio", "knn", "bayes", "logistic", "rules"}) {
    for (const bool per_category : {false, true}) {
      Recipe recipe;
      recipe.learner.set(option::learner, learner);
      recipe.features.blocks = {{.analysis_name = "default", .length = 1},
                                {.analysis_name = "default", .length = 2}};
      if (per_category) {
        recipe.features.blocks[0].selection = {{"wheat", Fields::both, "grain"},
                                               {"oil", Fields::title, "oil"}};
      }
      Dataset training = documents(per_category);
      models.push_back(train_model(recipe, training).model->parts());
    }
  }
  return models;
}

void change_a_part(Parts& parts, FuzzedDataProvider& input) {
  const auto chosen = std::next(
      parts.all().begin(), input.ConsumeIntegralInRange<std::size_t>(0, parts.all().size() - 1));
  std::string bytes(chosen->second->read_all());
  const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bytes.size());
  const std::string patch = input.ConsumeBytesAsString(input.ConsumeIntegralInRange(0, 8));
  bytes.replace(at, patch.empty() ? std::string::npos : patch.size(), patch);
  parts.put_text(std::string(chosen->first), bytes);
}

void use(const Model& model) {
  TextScorer scorer(model);
  const Scores scores = scorer.score(texts);
  assign_proportionally(scores, model.shares());
  model.decision().probability_for_precision(0.9);
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    for (const Verdict& verdict : model.decision().verdicts(scores[row], 2)) {
      fuzzing::require(verdict.category < model.categories().size());
      Explanation(model, scorer.vectorizer(), texts[row]).causes(verdict.category);
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<Parts> models = trained_models();
  FuzzedDataProvider input(data, size);
  Parts parts = models[input.ConsumeIntegralInRange<std::size_t>(0, models.size() - 1)];
  for (int changes = 0; changes < 3 && input.remaining_bytes() != 0; ++changes)
    change_a_part(parts, input);
  try {
    use(Model(std::move(parts)));
  } catch (const Error&) {
  }
  return 0;
}
