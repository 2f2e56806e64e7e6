#include "learn/knn.h"

#include <algorithm>

#include "learn/neighbours.h"

namespace fstore {

namespace {

class KnnClassifier : public Classifier {
 public:
  explicit KnnClassifier(const Parts& parts)
      : count_(parts.get<std::uint32_t>("neighbours")[0]),
        labels_(parts.get_ragged<std::uint32_t>("labels")),
        index_(parts, labels_.size()) {}

  void score(SparseRow features, std::span<double> scores) const override {
    std::ranges::fill(scores, 0);
    double total = 0;
    for (const Entry neighbour : index_.nearest(features, count_)) {
      total += neighbour.value;
      for (const std::uint32_t category : labels_[neighbour.column]) {
        if (category >= scores.size()) damaged_model();
        scores[category] += neighbour.value;
      }
    }
    if (total == 0) total = count_;
    for (double& score : scores) score = 2 * score - total;
  }

  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override {
    std::vector<Entry> neighbours = index_.nearest(features, count_);
    if (neighbours.empty()) return {{Reason::Kind::bias, 0, -1.0 * count_}};
    std::ranges::sort(neighbours, nearer);
    std::vector<Reason> reasons;
    for (const Entry neighbour : neighbours) {
      const bool member = std::ranges::binary_search(labels_[neighbour.column], category);
      reasons.push_back(
          {Reason::Kind::neighbour, neighbour.column, member ? neighbour.value : -neighbour.value});
    }
    return reasons;
  }

 private:
  std::size_t count_;
  RaggedArray<std::uint32_t> labels_;
  NeighbourIndex index_;
};

class Knn : public Learner {
 public:
  explicit Knn(std::uint32_t count) : count_(count) {}

  Parts fit(const Examples& examples) const override {
    Parts parts = neighbour_parts(examples.matrix);
    parts.put("neighbours", std::vector{count_});
    parts.put_ragged("labels", examples.labels.of_row);
    return parts;
  }

  std::unique_ptr<Classifier> open(const Parts& parts) const override {
    return std::make_unique<KnnClassifier>(parts);
  }

 private:
  std::uint32_t count_;
};

}  // namespace

OptionList KnnOptions::options() {
  return {number_option("neighbours", "K", "knn: how many training documents vote", neighbours, 1,
                        1e6)};
}

std::unique_ptr<Learner> KnnOptions::make(std::uint32_t /*seed*/) const {
  return std::make_unique<Knn>(neighbours);
}

}  // namespace fstore
