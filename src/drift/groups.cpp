#include "drift/groups.h"

#include <algorithm>
#include <cmath>

#include "base/monitor.h"
#include "base/numbers.h"
#include "evaluate/significance.h"
#include "features/sparse_matrix.h"
#include "terms/measures.h"

namespace fstore {

namespace {

constexpr std::size_t smallest_group = 5;
constexpr std::size_t most_seeds = 40;
constexpr double seed_level = 0.01;
constexpr double least_excess = 3;  // of the batch over the reference, in a seed and at an edge
constexpr double least_poor_share = 0.7;   // half of a known category's texts fit poorly
constexpr double least_core_excess = 15;   // the same among the nearer half of its texts
constexpr double least_similarity = 0.25;  // as a share of the members' median
constexpr int refinements = 5;

double median_of(const std::vector<double>& values, Indices rows) {
  if (rows.empty()) return 0;
  std::ranges::sort(rows, {}, [&](std::uint32_t row) { return values[row]; });
  return values[rows[rows.size() / 2]];
}

class GroupFinder {
 public:
  GroupFinder(const Corpus& corpus, std::size_t batch_rows, const std::vector<bool>& fits_poorly)
      : batch_rows_(batch_rows),
        reference_rows_(corpus.rows() - batch_rows),
        poor_(fits_poorly),
        taken_(corpus.rows()),
        vectors_(corpus.rows()) {
    for (const std::size_t length : {1, 2}) {
      const TermIndex index(corpus, {.length = length, .min_documents = 2});
      for (std::size_t term = 0; term < index.size(); ++term) add_term(index.documents(term));
    }
    for (std::vector<Entry>& row : vectors_) scale_to_length(row);
  }

  std::vector<TextGroup> find() {
    std::vector<TextGroup> groups;
    for (std::size_t tried = 0; tried < most_seeds && !seeds_.empty(); ++tried) {
      check_cancelled();
      const auto seed = std::ranges::max_element(seeds_, {}, [&](std::uint32_t term) {
        const Term& own = terms_[term];
        return novelty_g2(own.poor_in_batch, batch_rows_, own.poor_in_reference, reference_rows_);
      });
      const std::uint32_t term = *seed;
      seeds_.erase(seed);
      const double p = testable_ * fisher_exact(terms_[term].poor_in_batch, batch_rows_,
                                                terms_[term].poor_in_reference, reference_rows_);
      if (p > seed_level) break;
      Indices rows = grow(term);
      if (!is_new_topic(rows)) continue;
      for (const std::uint32_t row : rows) take(row);
      groups.push_back({std::move(rows), p});
    }
    return groups;
  }

 private:
  struct Term {
    std::uint32_t poor_in_batch = 0;  // among the texts that are in no group yet
    std::uint32_t poor_in_reference = 0;
    float newness = 0;  // the share of its rate in the batch that the reference does not explain
  };

  void add_term(std::span<const std::uint32_t> rows) {
    const std::uint32_t number = terms_.size();
    Term& term = terms_.emplace_back();
    const float idf = 1 + std::log((vectors_.size() + 1.0) / (rows.size() + 1.0));
    double in_batch = 0;
    for (const std::uint32_t row : rows) {
      vectors_[row].push_back({number, idf});
      in_batch += row < batch_rows_ ? 1 : 0;
      if (poor_[row]) ++(row < batch_rows_ ? term.poor_in_batch : term.poor_in_reference);
    }
    const double usual_rate = (rows.size() - in_batch + 0.5) / reference_rows_;
    term.newness = std::max(0.0, 1 - usual_rate / ((in_batch + 0.5) / batch_rows_));
    if (term.poor_in_batch + term.poor_in_reference >= smallest_group) ++testable_;
    const double usual = ratio(term.poor_in_reference, reference_rows_) * batch_rows_;
    if (term.poor_in_batch >= std::max<double>(smallest_group, least_excess * usual))
      seeds_.push_back(number);
  }

  void take(std::uint32_t row) {
    taken_[row] = true;
    if (!poor_[row]) return;
    for (const Entry entry : vectors_[row]) --terms_[entry.column].poor_in_batch;
  }

  /// Each row's similarity to the poorly fitting members, by the new terms that two of them share.
  std::vector<double> similarities(const Indices& members) const {
    std::vector<double> centroid(terms_.size());
    std::vector<std::uint32_t> holders(terms_.size());
    for (const std::uint32_t row : members) {
      if (!poor_[row]) continue;
      for (const auto [term, value] : vectors_[row]) {
        centroid[term] += value * terms_[term].newness;
        ++holders[term];
      }
    }
    std::vector<double> all(vectors_.size());
    for (std::size_t row = 0; row < all.size(); ++row) {
      for (const auto [term, value] : vectors_[row])
        all[row] += holders[term] > 1 ? value * centroid[term] : 0;
    }
    return all;
  }

  /// The batch's rows that are nearest to the members, nearest first.
  Indices nearest(const Indices& members) const {
    const std::vector<double> similarity = similarities(members);
    Indices rows = all_rows(vectors_.size());
    const double floor = least_similarity * median_of(similarity, members);
    std::erase_if(rows, [&](std::uint32_t row) { return taken_[row] || similarity[row] <= floor; });
    std::ranges::stable_sort(rows, std::greater(), [&](auto row) { return similarity[row]; });
    double excess = 0;
    double highest = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!poor_[rows[i]]) continue;
      excess += rows[i] < batch_rows_ ? 1 : -least_excess * batch_rows_ / reference_rows_;
      if (excess <= highest) continue;
      highest = excess;
      count = i + 1;
    }
    rows.resize(count);
    std::erase_if(rows, [&](std::uint32_t row) { return row >= batch_rows_; });
    return rows;
  }

  Indices grow(std::uint32_t seed) const {
    Indices members = all_rows(batch_rows_);
    std::erase_if(members, [&](std::uint32_t row) {
      return taken_[row] || !poor_[row] ||
             !std::ranges::binary_search(vectors_[row], seed, {}, &Entry::column);
    });
    for (int round = 0; round < refinements; ++round) members = nearest(members);
    return members;
  }

  /// A known category that has grown also has an excess of poorly fitting texts. But it has well
  /// fitting ones too, and the reference has poorly fitting ones at its very centre.
  bool is_new_topic(const Indices& members) const {
    const std::size_t poor = std::ranges::count_if(members, [&](auto row) { return poor_[row]; });
    if (poor < smallest_group || poor < least_poor_share * members.size()) return false;
    const std::vector<double> similarity = similarities(members);
    const double median = median_of(similarity, members);
    double known = 0;
    for (std::size_t row = batch_rows_; row < similarity.size(); ++row)
      known += poor_[row] && similarity[row] >= median ? 1 : 0;
    return least_core_excess * known / reference_rows_ <= members.size() / 2.0 / batch_rows_;
  }

  std::size_t batch_rows_;
  std::size_t reference_rows_;
  const std::vector<bool>& poor_;
  std::vector<bool> taken_;
  std::vector<std::vector<Entry>> vectors_;  // binary tf-idf, with the columns ascending
  std::vector<Term> terms_;
  Indices seeds_;
  std::size_t testable_ = 0;  // the terms that could have been seeds, had the batch held them
};

}  // namespace

std::vector<TextGroup> find_groups(const Corpus& corpus, std::size_t batch_rows,
                                   const std::vector<bool>& fits_poorly) {
  if (batch_rows < smallest_group) return {};
  return GroupFinder(corpus, batch_rows, fits_poorly).find();
}

}  // namespace fstore
