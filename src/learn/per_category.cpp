#include "learn/per_category.h"

#include <algorithm>
#include <limits>
#include <string>

#include "base/error.h"
#include "base/monitor.h"
#include "base/parallel.h"

namespace fstore {

namespace {

constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();

/// One category's view of the matrix: the shared columns, then its own, each ascending.
struct Projection {
  std::span<const std::uint32_t> shared;
  std::span<const std::uint32_t> own;

  std::size_t size() const { return shared.size() + own.size(); }

  std::uint32_t column_at(std::size_t place) const {
    if (place >= size()) damaged_model();
    return place < shared.size() ? shared[place] : own[place - shared.size()];
  }

  std::uint32_t place_of(std::uint32_t column) const {
    std::size_t before = 0;
    for (const auto columns : {shared, own}) {
      const auto found = std::ranges::lower_bound(columns, column);
      if (found != columns.end() && *found == column) return before + (found - columns.begin());
      before += columns.size();
    }
    return nowhere;
  }

  std::vector<Entry> of(SparseRow row) const {
    std::vector<Entry> entries;
    append(
        row, [&](std::uint32_t column) { return place_of(column); }, entries);
    return entries;
  }

  SparseMatrix of(const SparseMatrix& matrix) const {
    std::vector<std::uint32_t> places(matrix.columns(), nowhere);
    for (std::uint32_t place = 0; place < size(); ++place) {
      if (column_at(place) >= places.size()) damaged_model();
      places[column_at(place)] = place;
    }
    return {matrix.rows(), size(), [&](std::size_t row, std::vector<Entry>& entries) {
              append(
                  matrix[row], [&](std::uint32_t column) { return places[column]; }, entries);
            }};
  }

  template <class PlaceOf>
  static void append(SparseRow row, PlaceOf place_of, std::vector<Entry>& entries) {
    const std::size_t first = entries.size();
    std::size_t end = first;
    entries.resize(first + row.size());
    for (const Entry entry : row) {
      const std::uint32_t place = place_of(entry.column);
      entries[end] = {place, entry.value};
      end += place == nowhere ? 0 : 1;
    }
    entries.resize(end);
    scale_to_length(std::span(entries).subspan(first));
  }
};

class PerCategoryClassifier : public Classifier {
 public:
  PerCategoryClassifier(const Parts& parts, const Learner& inner)
      : shared_(parts.get<std::uint32_t>("shared_columns")),
        own_(parts.get_ragged<std::uint32_t>("own_columns")) {
    for (std::size_t category = 0; category < own_.size(); ++category) {
      members_.push_back(inner.open(parts.within(std::to_string(category))));
    }
  }

  void score(SparseRow features, std::span<double> scores) const override {
    for (std::size_t category = 0; category < scores.size(); ++category) {
      member(category).score(view(category).of(features), scores.subspan(category, 1));
    }
  }

  /// A category at a time, so that its classifier stays in the processor's cache.
  void score_rows(const SparseMatrix& matrix, Scores& scores) const override {
    parallel_for(scores.columns(), [&](std::size_t category) {
      const Scores own = score_all(member(category), view(category).of(matrix), 1);
      for (std::size_t row = 0; row < own.rows(); ++row) scores[row][category] = own[row][0];
    });
  }

  std::vector<Reason> explain(SparseRow features, std::uint32_t category) const override {
    std::vector<Reason> reasons = member(category).explain(view(category).of(features), 0);
    for (Reason& reason : reasons) {
      if (reason.kind == Reason::Kind::feature)
        reason.index = view(category).column_at(reason.index);
    }
    return reasons;
  }

  std::vector<Entry> category_vector(SparseRow features, std::uint32_t category) const override {
    std::vector<Entry> own = member(category).category_vector(view(category).of(features), 0);
    for (Entry& entry : own) entry.column = view(category).column_at(entry.column);
    return own;
  }

  std::vector<Weight> weights(std::uint32_t feature) const override {
    std::vector<Weight> all;
    for (std::uint32_t category = 0; category < members_.size(); ++category) {
      const std::uint32_t place = view(category).place_of(feature);
      if (place == nowhere) continue;
      for (const Weight weight : member(category).weights(place)) {
        all.push_back({feature, category, weight.value});
      }
    }
    return all;
  }

  std::vector<double> biases() const override {
    std::vector<double> all;
    for (const auto& classifier : members_) {
      for (const double bias : classifier->biases()) all.push_back(bias);
    }
    if (!all.empty() && all.size() != members_.size()) damaged_model();
    return all;
  }

  std::vector<Rule> rules(std::uint32_t category) const override {
    std::vector<Rule> found = member(category).rules(0);
    for (Rule& rule : found) {
      for (auto* features : {&rule.present, &rule.absent}) {
        for (std::uint32_t& feature : *features) feature = view(category).column_at(feature);
      }
    }
    return found;
  }

 private:
  Projection view(std::size_t category) const { return {shared_.all(), own_[category]}; }

  const Classifier& member(std::size_t category) const {
    if (category >= members_.size()) damaged_model();
    return *members_[category];
  }

  Array<std::uint32_t> shared_;
  RaggedArray<std::uint32_t> own_;
  std::vector<std::unique_ptr<Classifier>> members_;
};

Labels one_against_rest(const Labels& labels, std::uint32_t category) {
  Labels own{{labels.categories[category]}};
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    if (labels.has(row, category)) own.of_row.items.push_back(0);
    own.of_row.end_row();
  }
  return own;
}

/// Ascending, each once, and without those in the ascending `excluded`.
Indices distinct(std::span<const std::uint32_t> columns, const Indices& excluded = {}) {
  Indices kept(columns.begin(), columns.end());
  std::erase_if(kept, [&](auto column) { return std::ranges::binary_search(excluded, column); });
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

class PerCategory : public Learner {
 public:
  PerCategory(std::unique_ptr<Learner> inner, const CategoryColumns& columns)
      : inner_(std::move(inner)), shared_(distinct(columns.shared)) {
    for (std::size_t category = 0; category < columns.own.size(); ++category) {
      own_.add_row(distinct(columns.own[category], shared_));
    }
  }

  Parts fit(const Examples& examples) const override {
    return fit_with_holdout(examples, {}).parts;
  }

  Fit fit_with_holdout(const Examples& examples, const Fold& holdout) const override {
    const std::size_t categories = examples.labels.categories.size();
    if (own_.size() != categories) {
      fail("expected features for each of {} categories, found them for {}", categories,
           own_.size());
    }
    Fit all{{}, Scores(holdout.held_out.size(), categories)};
    std::vector<Parts> members(categories);
    Progress progress("training", categories);
    parallel_for(categories, [&](std::size_t category) {
      const Projection view{shared_, own_[category]};
      Fit own = inner_->fit_with_holdout(
          {view.of(examples.matrix), one_against_rest(examples.labels, category)}, holdout);
      members[category] = std::move(own.parts);
      for (std::size_t row = 0; row < own.held_out.rows(); ++row) {
        all.held_out[row][category] = own.held_out[row][0];
      }
      progress.advance();
    });
    for (std::size_t i = 0; i < categories; ++i) all.parts.put_all(std::to_string(i), members[i]);
    all.parts.put("shared_columns", shared_);
    all.parts.put_ragged("own_columns", own_);
    return all;
  }

  std::unique_ptr<Classifier> open(const Parts& parts) const override {
    return std::make_unique<PerCategoryClassifier>(parts, *inner_);
  }

 private:
  std::unique_ptr<Learner> inner_;
  Indices shared_;
  Ragged<std::uint32_t> own_;
};

}  // namespace

std::unique_ptr<Learner> make_per_category(std::unique_ptr<Learner> inner,
                                           const CategoryColumns& columns) {
  return std::make_unique<PerCategory>(std::move(inner), columns);
}

}  // namespace fstore
