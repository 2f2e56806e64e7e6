#pragma once

#include <cstdint>
#include <vector>

#include "base/grid.h"
#include "base/labels.h"

namespace fstore {

struct CategoryMetrics {
  std::uint32_t tp = 0;
  std::uint32_t fp = 0;
  std::uint32_t fn = 0;
  std::uint32_t positives = 0;       // tp + fn
  std::uint32_t breakeven_hits = 0;  // positives among the top `positives` documents
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  double breakeven = 0;
};

/// Micro averages pool the counts of all categories. Macro averages are means over the categories
/// that have a positive or a prediction among these documents, unless noted.
///
/// Caropreso, Matwin and Sebastiani average precision and recall before they take F1. They do not
/// say how they count 0/0; here a category with positives and no prediction has precision 0.
struct Metrics {
  double micro_precision = 0;
  double micro_recall = 0;
  double micro_f1 = 0;
  double macro_precision = 0;
  double macro_recall = 0;
  double macro_f1 = 0;
  double macro_f1_present = 0;  // over the categories that have a positive
  double paper_macro_f1 = 0;    // the harmonic mean of macro precision and macro recall
  double micro_breakeven = 0;
  double macro_breakeven = 0;  // over the categories that have a positive
  double accuracy = 0;         // the share of documents given exactly their set of labels

  // Precision at k, averaged over the documents that have a label. k is capped at the number of
  // categories.
  double precision_at_1 = 0;
  double precision_at_3 = 0;
  double precision_at_5 = 0;

  std::vector<CategoryMetrics> categories;

  /// How many of the documents have the text of a typical one. Copies add no certainty.
  double copies = 1;
};

/// `assigned` has each row's distinct labels in any order. `scores` has a column for each of the
/// first categories of `truth`; any others are unknown to the model, and always missed. Tied scores
/// go to the earlier document, or the earlier category.
Metrics evaluate(const Scores& scores, const Ragged<std::uint32_t>& assigned, const Labels& truth);

}  // namespace fstore
