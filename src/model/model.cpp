#include "model/model.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/vector_code.h"
#include "learn/per_category.h"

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

Model::Model(Parts parts)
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

void Model::finish(SparseRow features, std::span<double> scores) const {
  adjustment_.apply(scores);
  if (knows_nothing_of(features)) std::ranges::fill(scores, 0);
  if (!round_to_units(scores)) damaged_model();
}

std::vector<double> Model::biases() const {
  std::vector<double> biases = classifier_->biases();
  adjustment_.add_offsets(biases);
  return biases;
}

bool Model::knows_nothing_of(SparseRow features) const {
  return features.empty() && !parts_.has("learnt_from_featureless");
}

void Model::score(SparseRow features, std::span<double> scores) const {
  classifier_->score(features, scores);
  finish(features, scores);
}

Scores Model::score(Dataset& documents) const {
  parts_.fetch_all();
  std::vector<float> familiarities;
  const SparseMatrix matrix = vectorize(vocabulary_, documents, &familiarities);
  Scores scores = score_all(*classifier_, matrix, categories_.size());
  scores.familiarities = std::move(familiarities);
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    finish(matrix[row], scores[row]);
    scores.familiarities[row] *= specificity_.factor(matrix[row]);
  }
  return scores;
}

void require_text_alone(const Model& model) {
  if (const std::string& view = model.vocabulary().extra_view(); !view.empty()) {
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
  Scores scores(texts.size(), model_.categories().size());
  scores.familiarities.resize(texts.size());
  const auto score_range = [&](Worker& worker, std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      worker.features.clear();
      scores.familiarities[row] = worker.vectorizer.add(texts[row], {}, worker.features);
      scores.familiarities[row] *= model_.specificity().factor(worker.features);
      model_.score(worker.features, scores[row]);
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
