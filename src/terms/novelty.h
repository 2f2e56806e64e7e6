#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "terms/best_terms.h"
#include "text/dataset.h"

// G² novelty (Raskutti, Ferrá and Kowalczyk). Each character window has a Ψ for the category, which
// it shares out over its characters. An occurrence of a term scores the mean weight of its
// characters, and the term the mean over its occurrences in the category.

namespace fstore {

constexpr std::size_t max_window_width = 15;

struct NoveltySettings {
  Lengths lengths;
  Fields fields = Fields::both;
  std::vector<double> weights{.05, .15, .60, .15, .05};  // a window's shares; also its width
  std::size_t most_selected = 300;                       // per category, length and side
  std::size_t min_documents = 1;  // rarer terms count towards the cut-off, but are not given

  /// Reads a width such as "4", whose weights are even unless it is 5, or weights such as "1,2,1".
  void set_window(std::string_view width_or_weights);
};

/// Its term lasts as long as the Novelty, and has no list of documents.
struct NovelTerm : ScoredTerm {
  bool inside;  // false if it was scored with inside and outside swapped
  bool selected;
  double cutoff;  // the mean plus the standard deviation of the inside scores of its length
};

/// Which terms to give for each category and length.
struct NoveltyRequest {
  /// Of the inside terms that are not selected, those among this many of the best; all if none.
  std::optional<std::size_t> best;
  bool outside = true;  // the selected outside terms too; they take most of the time
};

/// Selected are the best inside terms that reach the cut-off and occur twice, and as many of the
/// best outside terms that occur twice.
class Novelty {
 public:
  Novelty(Dataset& training, const Analysis& analysis, NoveltySettings settings);
  ~Novelty();

  std::vector<std::vector<NovelTerm>> score(std::span<const std::uint32_t> categories,
                                            const NoveltyRequest& request) const;

  struct Text;

 private:
  std::unique_ptr<Text> text_;
};

}  // namespace fstore
