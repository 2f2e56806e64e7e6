#include "model/default_blocks.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace fstore {

namespace {

/// 1 up to `whole`, 0 from `none` on, and linear between them.
double fading(double value, double whole, double none) {
  return std::clamp((none - value) / (none - whole), 0.0, 1.0);
}

/// Two decimals keep the recorded command readable.
float in_hundredths(double weight) { return std::round(100 * weight) / 100; }

/// A small collection repeats few phrases, and those few would carry their whole block's weight.
float weight_of_pairs(std::size_t documents) {
  return in_hundredths(0.2 + 0.65 * std::sqrt(std::min(documents / 6000.0, 1.0)));
}

/// The geometric mean of the documents' lengths in words, which a few huge ones hardly move.
double typical_length(const Corpus& corpus) {
  double sum = 0;
  for (std::size_t row = 0; row < corpus.rows(); ++row) {
    const std::size_t words =
        corpus.stems(row, Field::title).size() + corpus.stems(row, Field::text).size();
    sum += std::log(std::max<std::size_t>(words, 1));
  }
  return std::exp(ratio(sum, corpus.rows()));
}

/// From 0 to 1. Subwords help where words are scarce: in a short text, or in a small collection.
/// Elsewhere they gain little, and take several times the time and memory of words.
double need_for_subwords(const Corpus& corpus) {
  const double words = corpus.sequences.items.size();
  return std::max(fading(typical_length(corpus), 35, 70) * fading(words, 5e6, 20e6),
                  fading(words, 50e3, 200e3));
}

/// The other learners, the plain SVM and analyses of letters alone are the textbooks' methods. Raw
/// counts are not normalised, so the many subwords would drown the words.
bool takes_subwords(const Recipe& recipe, const Analysis& analysis) {
  return analysis.tokens == Tokens::words && recipe.weighting != Weighting::counts &&
         linear_options(recipe.learner).scaled.value_or(false);
}

}  // namespace

std::vector<BlockSpec> default_blocks(const Recipe& recipe, const Analysis& analysis,
                                      Dataset& training) {
  const float of_pairs = weight_of_pairs(training.rows());
  std::vector<BlockSpec> blocks{{1}};
  for (std::size_t length = 2; length <= analysis.ngrams; ++length)
    blocks.push_back({length, length == 2 ? of_pairs : std::min(of_pairs, 0.5F)});
  blocks.push_back({1, 0.5, Fields::title});
  if (analysis.tokens == Tokens::chars || std::holds_alternative<RulesOptions>(recipe.learner))
    return blocks;

  const auto add = [&](BlockSpec::Variant variant, std::size_t length, double weight) {
    if (weight < 0.05) return;
    blocks.push_back(
        {length, in_hundredths(weight), Fields::both, {}, false, recipe.analysis, variant});
  };
  const Corpus& corpus = training.corpus(analysis);
  if (corpus.is_ideographic()) {
    // Word segmentation is unreliable in Chinese and Japanese, so these n-grams cross words.
    add(BlockSpec::Variant::chars, 1, 1);
    add(BlockSpec::Variant::chars, 2, 0.7);
  } else if (takes_subwords(recipe, analysis)) {
    const double need = need_for_subwords(corpus);
    // With many categories a second length costs the most, and gained nothing in validation.
    const double longer = fading(training.labels.categories.size(), 25, 60);
    add(BlockSpec::Variant::subwords, 3, need * (1.4 - 0.6 * longer));
    add(BlockSpec::Variant::subwords, 5, need * 0.8 * longer);
  }
  return blocks;
}

}  // namespace fstore
