#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "features/blocks.h"

namespace fstore {

/// A block of n-grams as a recipe names it. It is written
/// [ANALYSIS[+chars|+subwords|+unstemmed]:]FIELDS:LENGTH[^LEAD][~REACH][*][=WEIGHT], as in
/// title,text:2=0.5. docs/tuning.md explains each part.
struct BlockSpec {
  enum class Variant { none, chars, subwords, unstemmed };

  std::size_t length = 1;
  float weight = 1;
  Fields fields = Fields::both;
  Spread spread;
  bool novel = false;
  std::string analysis;  // empty for the recipe's analysis
  Variant variant = Variant::none;

  /// `stored` is the analysis that has the name `name`.
  Block resolved(const std::string& name, Analysis stored) const;

  bool operator==(const BlockSpec&) const = default;
};

/// A stored feature set as a block. It is written NAME[=WEIGHT].
struct FeatureSetSpec {
  std::string name;
  float weight = 1;
};

// Blocks are separated by spaces, and feature sets by commas.
std::vector<BlockSpec> parse_blocks(std::string_view text);
std::string format_blocks(const std::vector<BlockSpec>& blocks);
std::vector<FeatureSetSpec> parse_feature_sets(std::string_view text);
std::string format_feature_sets(const std::vector<FeatureSetSpec>& sets);

}  // namespace fstore
