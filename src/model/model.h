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
#include "model/meaning.h"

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

/// A trained model, read from its parts (named arrays). It needs nothing else, except for any
/// encoder that it learnt from.
class Model {
 public:
  /// `embedder` replaces the one that the parts describe, and must give the same vectors.
  explicit Model(Parts parts, const std::optional<Embedder>& embedder = {});

  const Parts& parts() const { return parts_; }
  const LearnerOptions& learner() const { return options_.learner; }
  const std::vector<std::string>& categories() const { return categories_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  const Classifier& classifier() const { return *classifier_; }
  const Adjustment& adjustment() const { return adjustment_; }
  const Specificity& specificity() const { return specificity_; }
  const Decision& decision() const { return decision_; }
  const std::optional<Meaning>& meaning() const { return meaning_; }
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

  /// The ids of the unlabelled documents that it learnt from.
  std::vector<std::int64_t> unlabelled_ids() const {
    return optional_items<std::int64_t>(parts_, "unlabelled");
  }

  /// The view that gives the model features or vectors. Empty if a text is all that it needs.
  std::string view() const;

  /// Whether the document has no known feature, and so scores 0 for every category. Always false if
  /// such documents were common in training, because the model has then learnt to score them.
  bool knows_nothing_of(SparseRow features) const;

  /// A row per document of the scores that its vector gives. They are 0 if there is no `meaning()`.
  Scores score_vectors(std::span<const Text> texts) const;
  Scores score_vectors(const Dataset& documents) const;

  /// Completes a row of `score_vectors` with the document's features and their familiarity.
  void score(SparseRow features, float familiarity, Scores& scores, std::size_t row) const;
  Scores score(Dataset& documents) const;

 private:
  void finish(SparseRow features, float familiarity, bool has_vector, Scores& scores,
              std::size_t row) const;

  Parts parts_;
  ModelOptions options_;
  std::vector<std::string> categories_;
  Vocabulary vocabulary_;
  std::optional<Meaning> meaning_;
  std::unique_ptr<Classifier> classifier_;
  Adjustment adjustment_;
  Decision decision_;
  Specificity specificity_;
};

/// Throws if the model reads a view, which has no rows for a bare text.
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
