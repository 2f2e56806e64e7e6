#pragma once

#include "model/recipe.h"
#include "model/training.h"

// A model is surer of its training texts than of new ones, so its own scores for them are no
// standard for a batch. Instead, the recipe is fitted again without a random fold, and that fit
// scores both the fold and a share of the batch. If nothing has changed, the two kinds of text are
// then exchangeable, however few the labels. Stratified folds would not give that, because they
// flatter the held-out texts of small categories.

namespace fstore {

/// What a model makes of one text.
struct Judgement {
  std::uint32_t row;  // in the text's dataset
  Indices labels;     // as positions among `Judgements::categories`, whether or not it abstains
  std::uint32_t best;

  /// How well the text fits its best category: (best score − mean score) · ∜familiarity.
  double fit;

  double chance;  // that the labels are exactly right, by the model's own probabilities
  bool right;     // meaningful for a training text only
};

struct Judgements {
  std::vector<std::string> categories;  // of the model and of the training documents

  // By fits that saw neither. Each text is here once, however often it is repeated.
  std::vector<Judgement> reference;  // training texts
  std::vector<Judgement> fresh;      // the batch's texts that are not copies of training texts

  std::vector<Judgement> batch;  // every row, by the model itself

  /// Training rows, as the model would judge them if they came as a batch. A repeated text would be
  /// known to it, so the model itself judges those.
  std::vector<Judgement> usual;
};

/// The labelled documents that a batch is compared with. Both lists of ids ascend.
struct Baseline {
  std::shared_ptr<Dataset> documents;
  std::vector<std::int64_t> atypical;  // chosen for being hard, so they are only learnt from
  std::vector<std::int64_t> unlearnt;  // not in the model's training data, so they are only judged

  /// What the documents' labels call each of the model's categories, if any has been renamed.
  std::optional<std::vector<std::string>> renamed;
};

/// `recipe` must be the model's completed recipe. Throws if no fold can be held out.
Judgements judge(const Model& model, const Recipe& recipe, const Catalog& catalog,
                 const Baseline& baseline, const std::shared_ptr<Dataset>& batch);

}  // namespace fstore
