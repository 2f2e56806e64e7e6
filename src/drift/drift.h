#pragma once

#include "drift/judgements.h"

namespace fstore {

/// One way in which a batch may differ from the training data.
struct DriftSign {
  double share = 0;  // of the batch's new texts that it concerns
  double p = 1;
  bool alarming = false;  // both beyond chance and beyond the tolerance

  static constexpr double level = 0.01;
  bool beyond_chance() const { return p < level; }
};

/// The share of the texts that are given a category.
struct CategoryShare {
  std::string category;
  double training;
  double batch;
  double p;  // two-tailed, and corrected for the number of categories

  bool moved() const { return p < DriftSign::level; }
};

/// Texts that resemble each other and fit no category.
struct DriftGroup {
  std::vector<std::string> phrases;
  Indices rows;         // of the batch: distinct texts, the most typical first, then their copies
  std::string nearest;  // the category that the model most often ranks first for them
  double p;
};

struct Drift {
  std::size_t texts = 0;
  std::size_t new_texts = 0;  // distinct, and not copies of training texts; the tests count these
  std::size_t reference_texts = 0;

  DriftSign new_topics;  // texts in the groups
  DriftSign unfamiliar;  // texts that fit poorly, beyond the usual number
  DriftSign moved;       // texts that went to or from categories whose share moved

  double usual_accuracy = 0;          // on held-out training documents
  double expected_accuracy = 0;       // if the groups belong to none of the model's categories
  double accuracy_if_groups_fit = 0;  // by the model's probabilities alone

  std::vector<CategoryShare> shares;
  std::vector<DriftGroup> groups;  // the largest first

  bool found() const { return new_topics.alarming || unfamiliar.alarming || moved.alarming; }

  /// The verdict and its reasons, in plain sentences that quote no text.
  std::string summary() const;
};

/// Gives the text of a dataset's row, which is valid until the next call.
using TextOfRow = std::function<Text(std::uint32_t row)>;

struct DocumentsWithTexts {
  std::shared_ptr<Dataset> documents;
  TextOfRow text;
};

/// Compares a batch with the documents that a model learnt from. The batch's labels are not used.
/// A difference is drift if it is beyond chance and concerns more than `tolerance` of the texts.
Drift measure_drift(const Model& model, const Recipe& recipe, const Catalog& catalog,
                    const Baseline& baseline, const TextOfRow& baseline_text,
                    const DocumentsWithTexts& batch, double tolerance);

}  // namespace fstore
