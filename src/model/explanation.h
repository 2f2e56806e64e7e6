#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"

namespace fstore {

/// One contribution to a score, described for the user.
struct Cause {
  std::string_view kind;  // "term", "extra", "bias", "neighbour", "rule" or "category"
  std::string term;       // or the extra feature's name, the rule, or the other category
  std::string wording;    // the term's first occurrence, as written in the text
  std::string field;
  std::optional<std::int64_t> document_id;  // of a neighbour
  double contribution;
  std::vector<Vectorizer::Finding> findings;  // occurrences of the term or the rule's terms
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

  /// The contributions, which sum to the category's score, in descending order of magnitude.
  std::vector<Cause> causes(std::uint32_t category) const;

  /// Explains `category` if given, otherwise the assigned categories, otherwise the top one. Causes
  /// beyond `limit` are summed into one cause of kind "rest". A `limit` of 0 keeps them all.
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

/// Formats a rule for people to read, such as: "wheat" and not "corn".
std::string write_rule(const Vocabulary& vocabulary, const Rule& rule);

}  // namespace fstore
