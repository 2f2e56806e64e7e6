#pragma once

#include "api/ranking.h"
#include "model/recipe.h"

namespace fstore {

struct SelectOptions {
  RankOptions ranking;
  std::optional<std::string> union_of;  // names of feature sets, with commas between
  std::optional<std::string> query;
  bool headlines = false;

  OptionList options();
};

/// Chooses terms from the training split, and stores them in place of any set of that name.
FeatureSet select_features(Store& store, const std::string& name, SelectOptions options = {});

/// The store's analyses, and its feature sets as they are stored.
Catalog stored_catalog(Store& store);

/// The same for cross-validation: each feature set is chosen again from the fold's own documents.
Catalog fold_catalog(Store& store);

}  // namespace fstore
