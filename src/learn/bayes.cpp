#include "learn/bayes.h"

#include <cmath>
#include <numeric>
#include <optional>

#include "base/error.h"
#include "learn/category_sums.h"
#include "learn/linear.h"

namespace fstore {

namespace {

/// Naive Bayes weights are dense, so each is stored as a sum: a value per feature, a value per
/// category, and a sparse value that is zero unless the feature occurred in the category.
class BayesClassifier : public LinearClassifier {
 public:
  explicit BayesClassifier(const Parts& parts)
      : LinearClassifier(parts),
        feature_terms_(parts.get<float>("feature_terms")),
        category_terms_(parts.get<double>("category_terms")) {}

  void score(SparseRow features, std::span<double> scores) const override {
    LinearClassifier::score(features, scores);
    double shared = 0;
    double mass = 0;
    for (const Entry feature : features) {
      shared += double{feature.value} * feature_terms_[feature.column];
      mass += feature.value;
    }
    const auto terms = category_terms_.slice(0, scores.size());
    for (std::size_t i = 0; i < scores.size(); ++i) scores[i] += shared + mass * terms[i];
  }

  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override {
    std::vector<Reason> reasons = LinearClassifier::explain({}, category);
    for (const Entry feature : features) {
      const std::vector<Weight> all = weights(feature.column);
      if (category >= all.size()) damaged_model();
      reasons.push_back(
          {Reason::Kind::feature, feature.column, feature.value * all[category].value});
    }
    return reasons;
  }

  std::vector<Weight> weights(std::uint32_t feature) const override {
    std::vector<Weight> all;
    for (std::uint32_t category = 0; category < category_terms_.size(); ++category) {
      all.push_back({feature, category, feature_terms_[feature] + category_terms_[category]});
    }
    for (const Weight sparse : LinearClassifier::weights(feature)) {
      if (sparse.category >= all.size()) damaged_model();
      all[sparse.category].value += sparse.value;
    }
    return all;
  }

 private:
  Array<float> feature_terms_;
  Array<double> category_terms_;
};

class Bayes : public Learner {
 public:
  Bayes(bool complement, double smoothing) : complement_(complement), smoothing_(smoothing) {}

  Parts fit(const Examples& examples) const override {
    const CategorySums sums(examples);
    if (sums.any_negative) {
      fail(
          "naive Bayes needs feature values of 0 or more; shift them, or try the learner logistic");
    }
    const bool single = single_label_.value_or(examples.labels.single());
    // ln P(f | for) - ln P(f | against) without the denominators. Called with the sums and the
    // smoothing totalled over all features, it gives the denominators' part instead.
    const auto contrast = [&](double inside, double overall, double smoothing) {
      const double in_favour = single && complement_ ? overall : inside;
      const double against = single && !complement_ ? overall : std::max(overall - inside, 0.0);
      return std::log((in_favour + smoothing) / (against + smoothing));
    };

    const std::size_t columns = examples.matrix.columns();
    std::vector<float> feature_terms(columns);
    for (std::size_t column = 0; column < columns; ++column) {
      feature_terms[column] = contrast(0, sums.overall[column], smoothing_);
    }
    Ragged<Entry> weights = sums.inside.transposed();
    std::vector<double> masses(sums.inside.rows());
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t i = weights.starts[column]; i < weights.starts[column + 1]; ++i) {
        Entry& cell = weights.items[i];
        masses[cell.column] += cell.value;
        // Rounded like the category's sum, so that a feature of one category leaves exactly 0.
        const float overall = sums.overall[column];
        cell.value = contrast(cell.value, overall, smoothing_) - feature_terms[column];
      }
    }
    const double mass = std::accumulate(sums.overall.begin(), sums.overall.end(), 0.0);
    std::vector<double> category_terms(masses.size());
    for (std::size_t i = 0; i < masses.size() && columns > 0; ++i) {
      category_terms[i] = -contrast(masses[i], mass, smoothing_ * columns);
    }

    Parts parts = linear_parts(std::move(weights), biases(examples.labels, single));
    parts.put("feature_terms", std::move(feature_terms));
    parts.put("category_terms", std::move(category_terms));
    return parts;
  }

  std::unique_ptr<Classifier> open(const Parts& parts) const override {
    return std::make_unique<BayesClassifier>(parts);
  }

  /// Both fits must use the same formula, even if all the multi-label rows are held out.
  Fit fit_with_holdout(const Examples& examples, const Fold& holdout) const override {
    Bayes settled = *this;
    settled.single_label_ = examples.labels.single();
    return settled.Learner::fit_with_holdout(examples, holdout);
  }

 private:
  std::vector<float> biases(const Labels& labels, bool single) const {
    // Keeps the bias finite, but extreme, for a category that has no documents or all of them.
    constexpr double least_count = 1e-9;
    std::vector<float> result;
    for (const double size : labels.sizes()) {
      const double against = single ? labels.rows() : labels.rows() - size;
      const bool without_prior = complement_ && size > 0 && against > 0;
      result.push_back(without_prior ? 0
                                     : std::log((size + least_count) / (against + least_count)));
    }
    return result;
  }

  bool complement_;
  double smoothing_;
  std::optional<bool> single_label_;
};

}  // namespace

OptionList BayesOptions::options() {
  static constexpr Choice<bool> variants[] = {{"multinomial", false}, {"complement", true}};
  return {
      choice_option("bayes-variant",
                    "bayes: model a category by its own documents, or by all the others",
                    complement, variants),
      number_option("bayes-smoothing", "X", "bayes: added to each feature's sum in each category",
                    smoothing, 1e-9, 1e6)};
}

std::unique_ptr<Learner> BayesOptions::make(std::uint32_t /*seed*/) const {
  return std::make_unique<Bayes>(complement, smoothing);
}

}  // namespace fstore
