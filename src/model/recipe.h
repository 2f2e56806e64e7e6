#pragma once

#include "features/block_specs.h"
#include "learn/learners.h"
#include "model/abstention.h"
#include "model/category_list.h"
#include "model/embedder.h"
#include "text/dataset.h"

namespace fstore {

enum class Assign { fitted, natural, proportional };

/// The hyperparameters: everything that determines a model, apart from its training documents.
/// Unset fields get defaults that suit the documents.
struct Recipe {
  LearnerOptions learner;
  std::optional<std::vector<FeatureSetSpec>> features;
  std::optional<std::vector<BlockSpec>> blocks;
  std::string analysis = "default";
  std::optional<Weighting> weighting;
  std::optional<std::uint32_t> min_documents;
  std::string extra_features;  // the name of a view
  std::string matrix;          // the name of a view that gives the only features
  std::string encoder;         // a pretrained encoder's name or folder, or "english"
  std::string vectors;         // the name of a view that gives vectors instead
  CategoryList categories;
  Assign assign = Assign::fitted;
  std::uint32_t seed = 0;
  Abstention abstention;  // stored in the model

  OptionList options();

  /// Whether the predicted labels, and not only the probabilities, depend on a held-out fit.
  bool labels_need_holdout() const;
};

/// What fitting needs besides the training documents. The lookups throw for an unknown name.
struct Catalog {
  std::function<Analysis(const std::string& name)> analysis;

  /// `training` holds the documents that the model will learn from.
  std::function<Block(const std::string& name, const std::shared_ptr<Dataset>& training)>
      feature_set;

  std::function<Embedder(const std::string& name)> encoder;

  /// If set, this gives the vectors, whatever the recipe says.
  std::optional<Embedder> embedder;

  /// Documents without labels that a model may learn from. May be left unset.
  std::function<std::shared_ptr<Dataset>()> unlabelled;
};

/// The recipe with every default filled in.
Recipe completed(Recipe recipe, Dataset& training, const Catalog& catalog);

/// The features of a completed recipe.
FeaturePlan plan_features(const Recipe& recipe, const std::shared_ptr<Dataset>& training,
                          const Catalog& catalog);

}  // namespace fstore
