#include "learn/rocchio.h"

#include "base/numbers.h"
#include "learn/category_sums.h"
#include "learn/linear.h"

namespace fstore {

namespace {

std::vector<Entry> unit_row(SparseRow features) {
  std::vector<Entry> row(features.begin(), features.end());
  scale_to_length(row);
  return row;
}

/// The profiles have length 1, so scaling the document likewise makes each score a cosine.
class CosineClassifier : public LinearClassifier {
 public:
  using LinearClassifier::LinearClassifier;

  void score(SparseRow features, std::span<double> scores) const override {
    LinearClassifier::score(unit_row(features), scores);
  }

  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override {
    return LinearClassifier::explain(unit_row(features), category);
  }

  std::vector<Entry> category_vector(SparseRow features,
                                     std::uint32_t /*category*/) const override {
    return unit_row(features);
  }
};

class Rocchio : public Learner {
 public:
  Rocchio(double beta, double gamma) : beta_(beta), gamma_(gamma) {}

  Parts fit(const Examples& examples) const override {
    const CategorySums sums(examples);
    const std::vector<std::uint32_t> sizes = examples.labels.sizes();
    const auto fill_profile = [&](std::size_t category, std::vector<Entry>& entries) {
      const double pull = ratio(beta_, sizes[category]);
      const double push = ratio(gamma_, examples.matrix.rows() - sizes[category]);
      const std::size_t first = entries.size();
      for (const Entry sum : sums.inside[category]) {
        const double weight = pull * sum.value - push * (sums.overall[sum.column] - sum.value);
        if (weight > 0) entries.push_back({sum.column, static_cast<float>(weight)});
      }
      scale_to_length(std::span(entries).subspan(first));
    };
    const SparseMatrix profiles(sizes.size(), examples.matrix.columns(), fill_profile);
    return linear_parts(profiles.transposed(), std::vector<float>(sizes.size()));
  }

  std::unique_ptr<Classifier> open(const Parts& parts) const override {
    return std::make_unique<CosineClassifier>(parts);
  }

 private:
  double beta_;
  double gamma_;
};

}  // namespace

OptionList RocchioOptions::options() {
  return {number_option("rocchio-beta", "X",
                        "rocchio: weight of the mean of a category's documents", beta, 0, 1e6),
          number_option("rocchio-gamma", "X", "rocchio: weight of the mean of the other documents",
                        gamma, 0, 1e6)};
}

std::unique_ptr<Learner> RocchioOptions::make(std::uint32_t /*seed*/) const {
  return std::make_unique<Rocchio>(beta, gamma);
}

}  // namespace fstore
