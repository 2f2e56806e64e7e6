#include "model/in_memory.h"

#include "model/training.h"
#include "text/language.h"

namespace fstore {

std::shared_ptr<Model> fit(std::span<const Text> texts, Labels labels, const FitOptions& options) {
  const std::shared_ptr<Dataset> training = dataset_of(texts, std::move(labels));
  AnalysisOptions of_texts = options.analysis;
  adopt_language(of_texts, texts.empty() ? options.unlabelled : texts);
  Catalog catalog{[analysis = of_texts.analysis()](const std::string& name) {
                    if (name != "default")
                      fail("without a store there is no analysis named '{}'", name);
                    return analysis;
                  },
                  [](const std::string& name, const auto& /*training*/) -> Block {
                    fail("without a store there is no feature set named '{}'", name);
                  }};
  catalog.encoder = [&](const std::string& name) {
    return Embedder(Encoder::open(name, {.download = options.download}));
  };
  if (options.embed) catalog.embedder.emplace(options.embed);
  catalog.unlabelled = [&] {
    Labels none;
    none.of_row.starts.resize(options.unlabelled.size() + 1);
    return dataset_of(options.unlabelled, std::move(none));
  };
  const Recipe recipe = choose_recipe(options.recipe, options.tuning, training, catalog).recipe;
  return train_model(recipe, training, catalog).model;
}

std::vector<Prediction> predict(const Model& model, std::span<const Text> texts,
                                const LabelOptions& options) {
  return Labeller(model, options).label(TextScorer(model).score(texts));
}

}  // namespace fstore
