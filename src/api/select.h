#pragma once

#include "api/ranking.h"
#include "model/recipe.h"

namespace fstore {

struct SelectOptions {
  RankOptions ranking;
  std::optional<std::string> union_of;  // names of feature sets, with commas between
  std::optional<std::string> query;
  bool headlines = false;
  Slice slice;

  OptionList options();
};

/// Adds the analysis unless the store already has it, and returns its number of stems.
std::int64_t make_analysis(Store& store, const std::string& name, const AnalysisOptions& options);

/// Selects terms from the training split, and stores them, replacing any feature set of that name.
FeatureSet select_features(Store& store, const std::string& name, SelectOptions options = {});

/// The terms of a stored feature set. With `in_fold`, they are selected again on `training`.
Block feature_set_block(Store& store, const std::string& name,
                        const std::shared_ptr<Dataset>& training, bool in_fold);

}  // namespace fstore
