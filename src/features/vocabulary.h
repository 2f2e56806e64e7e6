#pragma once

#include <string>
#include <vector>

#include "features/blocks.h"
#include "features/lookup.h"
#include "text/dataset.h"

namespace fstore {

/// Fits a vocabulary on the training documents, and returns the parts that Vocabulary reads.
Parts fit_vocabulary(const FeaturePlan& plan, Dataset& training);

/// A model's own features, with the analyses that find them in a text. It needs nothing from the
/// store's tables. Features are numbered group by group, the commonest first; extra ones come last.
class Vocabulary {
 public:
  /// One analysis, with the stems that features use.
  struct Source {
    std::string name;
    Analysis analysis;
    NameTable stems;

    bool is_of_characters() const { return analysis.tokens == Tokens::chars; }
  };

  /// How a group is stored.
  struct GroupRecord {
    static constexpr std::string_view element_type = "iiiifii";

    std::uint32_t source;
    std::uint32_t fields;
    std::uint32_t length;
    std::uint32_t block;
    float weight;  // of the block
    Spread spread;
  };

  /// The features of one block that share their fields and length.
  struct Group : GroupRecord {
    std::uint32_t first_feature;
    NgramTable ngrams;
    NgramShape shape;
  };

  struct Description {
    std::string analysis;  // empty for an extra feature
    std::string field;     // with the group's spread, if it has one, as in a block's notation
    std::string term;
  };

  explicit Vocabulary(const Parts& parts);

  std::size_t size() const { return first_extra_ + extra_names_.size(); }
  Description describe(std::uint32_t feature) const;

  /// Null for an extra feature.
  const Group* group_of(std::uint32_t feature) const;

  /// The number of the term's feature in the given block, or `not_found`.
  std::uint32_t find(std::size_t block, const SelectedTerm& term) const;

  const std::vector<Source>& sources() const { return sources_; }
  const std::vector<Group>& groups() const { return groups_; }
  Weighting weighting() const { return weighting_; }

  /// A term's idf. For an extra feature, 1 / its largest absolute training value, or 1 if used raw.
  float factor(std::uint32_t feature) const { return factors_[feature]; }
  void prefetch_factor(std::uint32_t feature) const { factors_.prefetch(feature); }

  const std::string& extra_view() const { return extra_view_; }
  std::uint32_t find_extra(std::string_view name) const;

 private:
  std::vector<Source> sources_;
  std::vector<Group> groups_;
  Weighting weighting_;
  Array<float> factors_;
  std::string extra_view_;
  NameTable extra_names_;
  std::uint32_t first_extra_ = 0;
};

}  // namespace fstore
