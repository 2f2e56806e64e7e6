#include "learn/specificity.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/off_topic.h"

namespace fstore {

namespace {

constexpr std::uint8_t whole_level = 255;

/// Sums over the documents that have one word. A pair weighs the product of its two weights.
struct WordPairs {
  double documents = 0;
  double weight = 0;
  double squares = 0;
  double agreeing = 0;  // the ordered pairs within a category

  /// Adds a category's documents, or with a `sign` of -1 takes them away.
  void add(double count, double each, double sign = 1) {
    documents += sign * count;
    weight += sign * count * each;
    squares += sign * count * each * each;
    agreeing += sign * count * (count - 1) * each * each;
  }

  double specificity(double chance) const {
    if (documents < 2) return 0;
    const double agreement = agreeing / (weight * weight - squares);
    return std::max(agreement - chance, 0.0) / (1 - chance) * (documents - 1) / documents;
  }
};

/// Groups the rows by their commonest label. Rows with no label are a group too.
std::vector<Indices> rows_by_main_label(const Labels& labels, std::size_t rows) {
  const auto sizes = labels.sizes();
  std::vector<Indices> groups(sizes.size() + 1);
  for (std::uint32_t row = 0; row < rows; ++row) {
    const auto own = labels.of_row[row];
    const auto size_of = [&](std::uint32_t category) { return sizes[category]; };
    groups[own.empty() ? sizes.size() : std::ranges::max(own, {}, size_of)].push_back(row);
  }
  std::erase_if(groups, [](const Indices& group) { return group.empty(); });
  return groups;
}

}  // namespace

Specificity::Specificity(const Parts& parts) {
  if (parts.has("specificities")) reached_ = parts.get<std::uint8_t>("specificities");
}

float Specificity::factor(SparseRow features) const {
  if (!reached_) return 1;
  std::uint8_t most = 0;
  for (const Entry word : features) {
    if (word.column >= reached_->size()) break;
    most = std::max(most, (*reached_)[word.column]);
    if (most == whole_level) break;
  }
  const float share = static_cast<float>(most) / whole_level;
  return (share * share) * (share * share);
}

void fit_specificity(const SparseMatrix& matrix, std::size_t words, const Labels& labels,
                     const Indices& held_out, Parts& parts) {
  const std::vector<Indices> groups = rows_by_main_label(labels, matrix.rows());
  if (groups.size() < 2 || held_out.empty()) return;
  std::vector<bool> is_held_out(matrix.rows());
  for (const std::uint32_t row : held_out) is_held_out[row] = true;

  struct Peers {
    std::uint32_t word;
    std::uint32_t count;  // of the documents that have the word in the held-out row's group
  };
  Ragged<Peers> peers;
  std::vector<double> weights;  // of the rows of `peers`
  std::vector<WordPairs> pairs(words);
  Indices counts(words);
  Indices seen;
  for (const Indices& group : groups) {
    const double each = 1.0 / group.size();
    for (const std::uint32_t row : group) {
      for (const Entry word : matrix[row]) {
        if (word.column >= words) break;
        if (counts[word.column]++ == 0) seen.push_back(word.column);
      }
    }
    for (const std::uint32_t row : group) {
      if (!is_held_out[row]) continue;
      for (const Entry word : matrix[row]) {
        if (word.column >= words) break;
        peers.items.push_back({word.column, counts[word.column]});
      }
      peers.end_row();
      weights.push_back(each);
    }
    for (const std::uint32_t word : seen) pairs[word].add(std::exchange(counts[word], 0), each);
    seen.clear();
  }

  // Each held-out row is measured without its own part in the sums, as a new text would be.
  const double chance = 1.0 / groups.size();
  std::vector<float> of_rows(weights.size());
  for (std::size_t row = 0; row < weights.size(); ++row) {
    for (const Peers own : peers[row]) {
      WordPairs others = pairs[own.word];
      others.add(own.count, weights[row], -1);
      others.add(own.count - 1, weights[row]);
      of_rows[row] = std::max<float>(of_rows[row], others.specificity(chance));
      if (of_rows[row] >= highest_usual_level) break;
    }
  }
  const double level = usual_level(std::move(of_rows));
  if (level < 1e-6) return;

  std::vector<std::uint8_t> reached(words);
  for (std::size_t word = 0; word < words; ++word)
    reached[word] =
        std::lround(whole_level * std::min(pairs[word].specificity(chance) / level, 1.0));
  parts.put("specificities", std::move(reached));
}

}  // namespace fstore
