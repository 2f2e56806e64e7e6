#pragma once

#include "model/evaluation.h"
#include "model/tuning.h"
#include "store/store.h"

namespace fstore {

/// What the run of a stored model records.
struct ModelRun {
  Recipe recipe;
  bool all = false;
  bool figures_only = false;

  OptionList options();
};

struct TrainOptions : ModelRun {
  std::string name = "default";
  TuneOptions tuning;

  OptionList options();
};

struct TrainResult {
  std::shared_ptr<Model> model;
  Evaluation evaluation;  // on the test split, or else on held-out training documents
};

/// Fits a model on the training split, scores it, and stores it in place of any of that name.
TrainResult train(Store& store, const TrainOptions& options = {});

Option model_name_option(std::string& name);

/// A stored model, with a note if it is older than its data.
std::shared_ptr<Model> open_model(Store& store, const std::string& name);

}  // namespace fstore
