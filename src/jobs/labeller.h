#pragma once

#include <atomic>

#include "jobs/verb.h"
#include "model/model.h"

namespace fstore {

namespace option {
constexpr Flag top{"top", "K", "Give the K best labels, assigned or not"};
constexpr Flag min_probability{"min-probability", "P",
                               "Give no label that is less likely than this"};
constexpr Flag precision{
    "precision", "P",
    "Give only labels as sure as those that reached this precision on held-out documents"};
constexpr Flag proportional{"proportional", "",
                            "Give each category its training share of these documents"};
}  // namespace option

/// Turns scores into the cells `labels`, `scores` and `probabilities`, as the options above ask.
class Labeller {
 public:
  Labeller(const Job& job, const Model& model);

  bool needs_whole_batch() const { return proportional_; }
  Ragged<std::uint32_t> assign(const Scores& scores) const;
  std::vector<Row> label(const Scores& scores) const;

  /// Tells the user how many of the texts so far had nothing that the model knows.
  void note_unknown(const Job& job) const;

 private:
  Row cells(const std::vector<Verdict>& verdicts) const;

  const Model& model_;
  std::size_t top_;
  bool proportional_;
  double least_ = 0;
  mutable std::atomic<std::size_t> unknown_ = 0;
};

}  // namespace fstore
