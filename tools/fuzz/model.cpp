// Checksums catch accidents, but a stranger can make them match. So a model must refuse or work,
// whatever its parts hold. The input picks a trained model, then lists changes to its parts and
// one change to the blob that holds them.

#include <fuzzer/FuzzedDataProvider.h>

#include "base/hash.h"
#include "harness.h"
#include "model/bytes.h"
#include "model/explanation.h"
#include "model/labeller.h"
#include "model/training.h"

using namespace fstore;

namespace {

constexpr Text texts[] = {{"wheat", "wheat exports rose"},        {"oil", "oil prices fell"},
                          {"", "rates rose and oil prices rose"}, {"corn", "corn and wheat fell"},
                          {"oil", "crude oil exports"},           {"rates", "bank rates fell"}};

std::vector<Parts> trained_models() {
  const Catalog catalog{[](const std::string&) { return Analysis(); },
                        [](const std::string&, const auto&) {
                          return Block{.analysis_name = "default",
                                       .selection = {{{"wheat", Fields::both, "grain"},
                                                      {"oil", Fields::title, "oil"}}}};
                        }};
  std::vector<Parts> models;
  for (const bool per_category : {false, true}) {
    std::vector<Text> rows;
    std::vector<std::vector<std::string>> labels;
    for (std::uint32_t row = 0; row < 120; ++row) {
      rows.push_back(texts[row % 6]);
      labels.push_back({std::array{"grain", "oil", "rates"}[row % 3]});
      if (per_category && row % 6 == 2) labels.back().emplace_back("oil");
    }
    const std::shared_ptr<Dataset> training = dataset_of(rows, Labels::of(labels));
    for (const char* learner : {"svm", "rocchio", "knn", "bayes", "logistic", "rules"}) {
      auto recipe =
          parse_options<Recipe>({{"learner", learner}, {"blocks", "title,text:1 text:2"}});
      if (per_category) recipe.features = {{"own"}};
      models.push_back(
          train_model(completed(recipe, *training, catalog), training, catalog).model->parts());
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

std::string changed_blob(const Parts& parts, FuzzedDataProvider& input) {
  std::string blob = to_bytes(parts);
  blob.resize(blob.size() - sizeof(std::uint64_t));
  const auto at = input.ConsumeIntegralInRange<std::size_t>(0, blob.size());
  const std::string patch = input.ConsumeRemainingBytesAsString();
  blob.replace(at, patch.size(), patch);
  const std::uint64_t hash = hash_bytes(blob);
  return blob.append(reinterpret_cast<const char*>(&hash), sizeof hash);
}

void use(const Model& model) {
  TextScorer scorer(model);
  const Scores scores = scorer.score(texts);
  assign_proportionally(scores, model.shares());
  Labeller(model, {.precision = 0.9}).label(scores);
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    for (const Verdict& verdict : model.decision().verdicts(scores, row, 2)) {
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
    use(*model_from_bytes(changed_blob(parts, input)));
  } catch (const Error&) {
  }
  return 0;
}
