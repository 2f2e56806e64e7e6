#pragma once

#include "model/evaluation.h"
#include "model/tuning.h"
#include "store/store.h"

namespace fstore {

/// The options that are recorded with a stored model.
struct ModelRun {
  Recipe recipe;
  bool all = false;
  bool figures_only = false;
  Slice slice;

  OptionList options();
};

struct TrainOptions : ModelRun {
  std::string name = "default";
  TuneOptions tuning;

  /// Whether the encoder may be downloaded. It is not an option with a name, because the options
  /// that a store records may be a stranger's.
  bool download = false;

  OptionList options();
};

struct TrainResult {
  std::shared_ptr<Model> model;
  Evaluation evaluation;  // on the test split, or else on held-out training documents
};

/// Fits a model on the training split, evaluates it, and stores it, replacing any of that name.
/// The vectors of an encoder are committed first, as by `embed`.
TrainResult train(Store& store, const TrainOptions& options = {});

/// Warns of figures that come from no test split, or from test texts that training also had.
void note_basis(const Evaluation& evaluation, const Dataset& training, const Dataset& test);

/// Says how the model's rule for giving no label, if it has one, affects its figures.
void note_abstention(const Model& model);

/// Notes that an encoder would help, if the model has few labels and was not given one.
void suggest_encoder(Store& store, const Recipe& asked, const Model& model);

/// Names the categories that the model knows by their names alone.
void note_categories_without_examples(const Model& model);

Option model_name_option(std::string& name);

/// Loads a stored model, and warns if its data has changed since it was fitted.
std::shared_ptr<Model> open_model(Store& store, const std::string& name);

}  // namespace fstore
