#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "terms/best_terms.h"
#include "text/dataset.h"

// G² novelty (Raskutti, Ferrá and Kowalczyk). Each character n-gram, or window, has a score Ψ for
// the category, which is distributed over its characters. An occurrence of a term scores the mean
// weight of its characters. A term scores the mean over its occurrences in the category.

namespace fstore {

constexpr std::size_t max_window_width = 15;

struct NoveltySettings {
  Lengths lengths;
  Fields fields = Fields::both;
  std::vector<double> weights{.05, .15, .60, .15, .05};  // one per character of a window
  std::size_t most_selected = 300;                       // per category, length and side
  std::size_t min_documents = 1;  // rarer terms affect the cut-off but are not returned

  /// Parses weights such as "1,2,1", or a width such as "4". Widths other than 5 get equal weights.
  void set_window(std::string_view width_or_weights);
};

/// `term` is valid for the lifetime of the Novelty, and has no posting list.
struct NovelTerm : ScoredTerm {
  bool inside;  // false if it was scored with inside and outside swapped
  bool selected;
  double cutoff;  // the mean plus the standard deviation of the inside scores of its length
};

/// Which terms to return for each category and length.
struct NoveltyRequest {
  /// Also return unselected inside terms that rank in the top `best`. If unset, return them all.
  std::optional<std::size_t> best;
  bool outside = true;  // also return the selected outside terms, which takes most of the time
};

/// Selects the best terms inside a category that reach the cut-off, and equally many of the best
/// terms outside it. A selected term must occur at least twice.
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
