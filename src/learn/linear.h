#pragma once

#include <vector>

#include "base/ragged.h"
#include "features/parts.h"
#include "learn/classifier.h"

namespace fstore {

/// A row per feature, whose entries are (category, weight), and a bias per category.
Parts linear_parts(Ragged<Entry> weights_by_feature, std::vector<float> biases);

/// Scores by bias + Σ value·weight, reading only the rows of the document's features.
class LinearClassifier : public Classifier {
 public:
  explicit LinearClassifier(const Parts& parts);

  void score(SparseRow features, std::span<double> scores) const override;
  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override;
  std::vector<Weight> weights(std::uint32_t feature) const override;
  std::vector<double> biases() const override;

 private:
  RaggedArray<Entry> weights_;
  Array<float> biases_;
};

}  // namespace fstore
