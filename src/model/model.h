#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "features/vectorizer.h"
#include "learn/adjustment.h"
#include "learn/decision.h"
#include "learn/learners.h"
#include "learn/specificity.h"
#include "model/abstention.h"

namespace fstore {

/// Scores are multiples of 1 / score_units, so that a store holds them exactly as whole numbers.
constexpr double score_units = 1e7;

/// What a model records of how it was fitted.
struct ModelOptions {
  LearnerOptions learner;
  std::uint32_t seed = 0;
  Abstention abstention;

  OptionList options() {
    return learner_options(learner) + OptionList{seed_option(seed)} + abstention.options();
  }
};

/// A trained model, read from its parts (named arrays). It is self-contained.
class Model {
 public:
  explicit Model(Parts parts);

  const Parts& parts() const { return parts_; }
  const LearnerOptions& learner() const { return options_.learner; }
  const std::vector<std::string>& categories() const { return categories_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  const Classifier& classifier() const { return *classifier_; }
  const Adjustment& adjustment() const { return adjustment_; }
  const Specificity& specificity() const { return specificity_; }
  const Decision& decision() const { return decision_; }
  const Abstention& abstention() const { return options_.abstention; }

  /// The labels that pass both the decision rule and the abstention rule, best first.
  Indices assigned(const Scores& scores, std::size_t row) const;
  Ragged<std::uint32_t> assign_all(const Scores& scores) const;

  /// Each category's intercept. Empty unless the model is linear.
  std::vector<double> biases() const;

  /// Each category's share of the training documents.
  std::span<const double> shares() const { return parts_.get<double>("shares").all(); }

  /// The document id of each training row, as it was at training time.
  Array<std::int64_t> training_ids() const { return parts_.get<std::int64_t>("documents"); }

  /// Whether the document has no known feature, and so scores 0 for every category. Always false if
  /// such documents were common in training, because the model has then learnt to score them.
  bool knows_nothing_of(SparseRow features) const;

  void score(SparseRow features, std::span<double> scores) const;
  Scores score(Dataset& documents) const;

 private:
  void finish(SparseRow features, std::span<double> scores) const;

  Parts parts_;
  ModelOptions options_;
  std::vector<std::string> categories_;
  Vocabulary vocabulary_;
  std::unique_ptr<Classifier> classifier_;
  Adjustment adjustment_;
  Decision decision_;
  Specificity specificity_;
};

/// Throws if the model has extra features, which a bare text does not have.
void require_text_alone(const Model& model);

/// Scores new texts, caching their analysed words between calls. Not thread-safe.
class TextScorer {
 public:
  /// Throws as `require_text_alone` does.
  explicit TextScorer(const Model& model);

  /// For a few texts, reads only the model chunks that they need. For many, uses every thread.
  Scores score(std::span<const Text> texts);

  Vectorizer& vectorizer() { return own_.vectorizer; }

 private:
  struct Worker {
    Vectorizer vectorizer;
    std::vector<Entry> features;
  };

  void prepare_for(std::span<const Text> texts);

  const Model& model_;
  Worker own_;  // for a few texts, which need no threads
  std::optional<PerThread<Worker>> workers_;
  std::size_t chunks_read_ = 0;  // estimated from the texts scored so far
  bool fetched_ = false;
};

}  // namespace fstore
