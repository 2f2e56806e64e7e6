#pragma once

#include <optional>
#include <string>
#include <vector>

#include "text/ngrams.h"

namespace fstore {

/// A member of a feature set.
struct SelectedTerm {
  std::string term;
  Fields fields = Fields::both;
  std::optional<std::string> category;  // none if it serves every category

  bool operator==(const SelectedTerm&) const = default;
};

/// Features that are L2-normalised together and then multiplied by `weight`: either the terms of a
/// feature set, or the n-grams of one length.
struct Block {
  std::string analysis_name;
  Analysis analysis;
  float weight = 1;
  Fields fields = Fields::both;
  std::size_t length = 1;
  std::optional<std::vector<SelectedTerm>> selection;
  Spread spread;
  bool novel = false;         // keep only n-grams that G² novelty selects for some category
  bool within_words = false;  // keep only character n-grams that lie in one word

  bool operator==(const Block&) const = default;
};

enum class Weighting : std::uint32_t {
  tfidf,   // (1 + ln count)·(1 + ln((N + 1) / (df + 1)))
  ltc,     // (1 + ln count)·ln(N / df)
  binary,  // 1
  counts,  // the raw count, never normalised
  idf,     // 1 + ln((N + 1) / (df + 1)), whatever the count
};

/// Which features a model has, and how they are weighted.
struct FeaturePlan {
  std::vector<Block> blocks;
  Weighting weighting = Weighting::tfidf;
  std::uint32_t min_documents = 2;  // for blocks that are not feature sets
  std::string extra_view;           // of (document_id, feature, value); empty for none
  bool raw_extras = false;          // whether the view's values are used as they are

  bool operator==(const FeaturePlan&) const = default;
};

}  // namespace fstore
