#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"

namespace fstore {

/// One contribution to a score, described for the user.
struct Cause {
  // "term", "extra", "bias", "neighbour", "rule", "category", "encoder" or "similar"
  std::string_view kind;
  std::string term;     // or the name of the extra feature, rule, other category or encoder
  std::string wording;  // the term's first occurrence, as written in the text
  std::string field;
  std::optional<std::int64_t> document_id;  // of a neighbour or a similar document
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
  Explanation(const Model& model, Vectorizer& vectorizer, Text text);

  /// For a stored document, which is the one row of `stored` and may have rows in a view.
  Explanation(const Model& model, Vectorizer& vectorizer, Text text, const Dataset& stored);

  /// The same, given the document's rows of `known_extras` and `Model::score_vectors`. Those read a
  /// whole view, so to explain many documents, call them once for all.
  Explanation(const Model& model, Vectorizer& vectorizer, Text text, SparseRow extras,
              Scores of_vector);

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
  Scores of_vector_;
  Scores scores_;
};

/// Formats a rule for people to read, such as: "wheat" and not "corn".
std::string write_rule(const Vocabulary& vocabulary, const Rule& rule);

}  // namespace fstore
