#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"

namespace fstore {

/// One share of a score, in the user's terms.
struct Cause {
  std::string_view kind;  // "term", "extra", "bias", "neighbour", "rule" or "category"
  std::string term;       // or the extra feature's name, the rule, or the other category
  std::string wording;    // as the text first writes the term
  std::string field;
  std::optional<std::int64_t> document_id;  // of a neighbour
  double contribution;
  std::vector<Vectorizer::Finding> findings;  // each place of the term, or of the rule's terms
};

struct Explained {
  std::string category;
  double score;
  std::vector<Cause> causes;
};

/// Why a model scores one document as it does. The model and the text must outlive it.
class Explanation {
 public:
  Explanation(const Model& model, Vectorizer& vectorizer, Text text, SparseRow extras = {});

  /// One row, for the document.
  const Scores& scores() const { return scores_; }

  /// They add up to the category's score. The largest come first, whatever their sign.
  std::vector<Cause> causes(std::uint32_t category) const;

  /// Explains the named category, or else those assigned, or else the best. After `limit` causes,
  /// unless that is 0, the others are summed into one of the kind "rest".
  std::vector<Explained> summary(const std::optional<std::string>& category,
                                 std::size_t limit) const;

 private:
  void add_findings(std::uint32_t feature, Cause& cause) const;

  const Model& model_;
  Text text_;
  std::vector<Entry> features_;
  std::vector<Vectorizer::Finding> findings_;  // in order of feature
  std::vector<double> unadjusted_;
  Scores scores_;
};

/// As a person reads it: "wheat" and not "corn".
std::string write_rule(const Vocabulary& vocabulary, const Rule& rule);

}  // namespace fstore
