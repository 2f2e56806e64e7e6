#include "model/model.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/vector_code.h"
#include "learn/per_category.h"
#include "learn/stacking.h"

namespace fstore {

namespace {

std::unique_ptr<Classifier> open_classifier(const Parts& parts, const ModelOptions& options) {
  std::unique_ptr<Learner> learner = make_learner(options.learner, options.seed);
  if (parts.has("per_category")) learner = make_per_category(std::move(learner));
  return learner->open(parts.within("classifier"));
}

/// Returns false if any score is out of range.
FSTORE_VECTOR_CODE bool round_to_units(std::span<double> scores) {
  std::int64_t out_of_range = 0;
  for (double& score : scores) {
    out_of_range |= std::abs(score) < 1e11 ? 0 : 1;
    score = (std::rint(score * score_units) + 0.0) / score_units;  // adding 0.0 turns -0 into 0
  }
  return out_of_range == 0;
}

}  // namespace

Model::Model(Parts parts, const std::optional<Embedder>& embedder)
    : parts_(std::move(parts)),
      options_(parse_options<ModelOptions>(string_map_from_json(parts_.text("options")))),
      vocabulary_(parts_.within("vocabulary")),
      classifier_(open_classifier(parts_, options_)),
      adjustment_(parts_.within("adjustment")),
      decision_(parts_.within("decision")),
      specificity_(parts_) {
  const auto names = parts_.get_ragged<char>("categories");
  for (std::size_t i = 0; i < names.size(); ++i) {
    categories_.emplace_back(names[i].begin(), names[i].end());
  }
  if (categories_.empty() || shares().size() != categories_.size()) damaged_model();
  if (const Parts own = parts_.within("meaning"); !own.all().empty()) {
    meaning_.emplace(own, categories_.size(), embedder);
    classifier_ = weighted(std::move(classifier_), meaning_->share_of_terms());
  }
}

std::string Model::view() const {
  return meaning_ && meaning_->embedder().is_view() ? meaning_->embedder().name()
                                                    : vocabulary_.extra_view();
}

Indices Model::assigned(const Scores& scores, std::size_t row) const {
  if (!abstention().any()) return decision_.assigned(scores[row]);
  Indices labels;
  for (const Verdict& verdict : decision_.verdicts(scores, row)) {
    if (abstention().allows(decision_, verdict)) labels.push_back(verdict.category);
  }
  return labels;
}

Ragged<std::uint32_t> Model::assign_all(const Scores& scores) const {
  Ragged<std::uint32_t> labels;
  for (std::size_t row = 0; row < scores.rows(); ++row) labels.add_row(assigned(scores, row));
  return labels;
}

void Model::finish(SparseRow features, float familiarity, bool has_vector, Scores& scores,
                   std::size_t row) const {
  adjustment_.apply(scores[row]);
  if (!has_vector && knows_nothing_of(features)) std::ranges::fill(scores[row], 0);
  if (!round_to_units(scores[row])) damaged_model();
  familiarity *= specificity_.factor(features);
  scores.familiarities[row] =
      meaning_ ? familiarity_with_meaning(familiarity, meaning_->share_of_terms()) : familiarity;
}

std::vector<double> Model::biases() const {
  std::vector<double> biases = classifier_->biases();
  adjustment_.add_offsets(biases);
  return biases;
}

bool Model::knows_nothing_of(SparseRow features) const {
  return features.empty() && !parts_.has("learnt_from_featureless");
}

Scores Model::score_vectors(std::span<const Text> texts) const {
  Scores scores = meaning_ ? meaning_->score(meaning_->embedder().embed(texts))
                           : Scores(texts.size(), categories_.size());
  scores.familiarities.resize(scores.rows());
  return scores;
}

Scores Model::score_vectors(const Dataset& documents) const {
  Scores scores = meaning_ ? meaning_->score(meaning_->embedder().embed(documents))
                           : Scores(documents.rows(), categories_.size());
  scores.familiarities.resize(scores.rows());
  return scores;
}

void Model::score(SparseRow features, float familiarity, Scores& scores, std::size_t row) const {
  const std::span<double> own = scores[row];
  const bool has_vector = meaning_ && !says_nothing(own);
  const std::vector<double> of_vector(own.begin(), has_vector ? own.end() : own.begin());
  classifier_->score(features, own);
  for (std::size_t i = 0; i < of_vector.size(); ++i) own[i] += of_vector[i];
  finish(features, familiarity, has_vector, scores, row);
}

Scores Model::score(Dataset& documents) const {
  parts_.fetch_all();
  std::vector<float> familiarities;
  const SparseMatrix matrix = vectorize(vocabulary_, documents, &familiarities);
  if (meaning_) {
    Scores scores = score_vectors(documents);
    parallel_ranges(scores.rows(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row)
        score(matrix[row], familiarities[row], scores, row);
    });
    return scores;
  }
  Scores scores = score_all(*classifier_, matrix, categories_.size());
  scores.familiarities.resize(scores.rows());
  for (std::size_t row = 0; row < scores.rows(); ++row)
    finish(matrix[row], familiarities[row], false, scores, row);
  return scores;
}

void require_text_alone(const Model& model) {
  if (const std::string view = model.view(); !view.empty()) {
    fail(
        "this model also uses features from the view '{}', which a bare text does not have; "
        "ingest the texts, then predict the stored documents by their split or a condition",
        view);
  }
}

TextScorer::TextScorer(const Model& model) : model_(model), own_{Vectorizer(model.vocabulary())} {
  require_text_alone(model);
}

void TextScorer::prepare_for(std::span<const Text> texts) {
  if (fetched_) return;
  const std::size_t chunks = model_.parts().bytes() / Part::chunk_size;
  for (const Text text : texts) chunks_read_ += 20 + (text.title.size() + text.text.size()) / 3;
  // Reading chunks one at a time costs several times more per chunk than one sequential read.
  if (2 * chunks_read_ > chunks) {
    model_.parts().fetch_all();
    fetched_ = true;
  } else if (6 * chunks_read_ > chunks) {
    model_.parts().expect_many_reads();
  }
}

Scores TextScorer::score(std::span<const Text> texts) {
  prepare_for(texts);
  Scores scores = model_.score_vectors(texts);
  const auto score_range = [&](Worker& worker, std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      worker.features.clear();
      const float familiarity = worker.vectorizer.add(texts[row], {}, worker.features);
      model_.score(worker.features, familiarity, scores, row);
    }
  };
  constexpr std::size_t step = 32;
  if (!fetched_ || texts.size() <= step) {
    score_range(own_, 0, texts.size());
    return scores;
  }
  if (!workers_) workers_.emplace([this] { return Worker{Vectorizer(model_.vocabulary())}; });
  parallel_ranges(texts.size(), step, [&](std::size_t begin, std::size_t end) {
    score_range(workers_->local(), begin, end);
  });
  return scores;
}

}  // namespace fstore
