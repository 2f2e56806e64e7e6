#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "audit/copies.h"
#include "audit/doubts.h"
#include "audit/suspects.h"
#include "base/random.h"
#include "support/labels.h"

using namespace fstore;

namespace {

using Words = std::vector<StemId>;

Corpus corpus_of(const std::vector<Words>& texts) {
  Corpus corpus;
  for (const Words& text : texts) {
    corpus.sequences.end_row();
    corpus.sequences.add_row(text);
  }
  return corpus;
}

std::vector<Copy> copies_among(const std::vector<Words>& texts, double least) {
  return find_copies(corpus_of(texts), make_labels(1, std::vector(texts.size(), Indices{0})),
                     std::vector(texts.size(), Side::training), least);
}

double plain_similarity(const Words& left, const Words& right) {
  const auto pairs = [](const Words& words) {
    std::set<std::pair<int, int>> found{{-1, words.front()}, {words.back(), -1}};
    for (std::size_t i = 1; i < words.size(); ++i) found.emplace(words[i - 1], words[i]);
    return found;
  };
  const auto first = pairs(left);
  auto both = pairs(right);
  const double sizes = first.size() + both.size();
  both.insert(first.begin(), first.end());
  return (sizes - both.size()) / both.size();
}

}  // namespace

TEST_CASE("near-copies are those that a plain comparison finds") {
  Random random(1);
  std::vector<Words> texts;
  for (int pair = 0; pair < 400; ++pair) {
    Words text(30 + random.below(40));
    for (StemId& word : text) word = random.below(500);
    texts.push_back(text);
    for (auto changes = random.below(9); changes > 0; --changes)
      text[random.below(text.size())] = random.below(500);
    texts.push_back(text);
  }
  for (const double least : {0.6, 0.8, 0.95}) {
    std::size_t expected = 0;
    for (std::size_t row = 0; row < texts.size(); row += 2)
      expected += plain_similarity(texts[row], texts[row + 1]) >= least;
    const std::vector<Copy> copies = copies_among(texts, least);
    CHECK(expected > 30);
    CHECK(copies.size() <= expected);
    CHECK(copies.size() + 1 >= expected);
    for (const Copy& copy : copies) {
      CHECK(copy.row == copy.original + 1);
      CHECK(copy.similarity == plain_similarity(texts[copy.row], texts[copy.original]));
    }
  }
}

TEST_CASE("thousands of equal texts make one group, which does not crowd out the others") {
  std::vector<Words> texts(5000, {1, 2, 3});
  texts.insert(texts.end(), {{7, 8}, {7, 8}, {}, {}});
  const std::vector<Copy> copies = copies_among(texts, 0.8);
  REQUIRE(copies.size() == 5000);
  CHECK(copies[0].group_size == 5000);
  CHECK(copies[1].row == 5001);
  CHECK(copies[1].group_size == 2);
}

TEST_CASE("copies that straddle the splits or differ in their labels come first") {
  using enum Side;
  const auto copies = find_copies(corpus_of({{1}, {1}, {2}, {2}, {3}, {3}, {4}, {4}, {4}}),
                                  make_labels(2, {{0}, {0}, {0}, {1}, {0}, {0}, {0}, {1}, {}}),
                                  std::vector{training, training, training, training, held_out,
                                              training, training, held_out, unlabelled},
                                  0.8);
  Indices order;
  for (const Copy& copy : copies) order.push_back(copy.row);
  CHECK(order == Indices{7, 4, 3, 8, 1});
  CHECK(copies[1].original == 5);
  CHECK_FALSE(copies[3].labels_differ);
}

TEST_CASE("the label that the scores speak against most is the first suspect") {
  std::vector<Indices> rows;
  Scores scores(30, 3, -4);
  for (std::uint32_t row = 0; row < 30; ++row) {
    rows.push_back({row % 3});
    scores[row][row % 3] = 4;
  }
  rows[0] = {1};
  rows[1] = {2};
  rows[2] = {0};
  scores[0][1] = 3.9;
  scores[2][0] = no_opinion;
  const Labels labels = make_labels(3, rows);
  const auto suspects = single_label_suspects({&scores, 1}, labels);
  REQUIRE(suspects.size() == 2);
  CHECK(suspects[0].row == 1);
  CHECK(suspects[0].given == 2);
  CHECK(suspects[0].suggested == 1);
  CHECK(suspects[0].score > 0.5);
  CHECK(suspects[1].score < 0.05);
  CHECK(distrusted_rows(suspects, labels) == Indices{1});
}

TEST_CASE("doubts about one category make room for those about another") {
  std::vector<Doubt> doubts{{1, 0, 0.99}, {2, 0, 1.0}, {3, 1, 0.97}, {4, 2, 0.1}};
  rank_doubts(doubts);
  std::vector<std::int64_t> order;
  order.reserve(doubts.size());
  for (const Doubt& doubt : doubts) order.push_back(doubt.document_id);
  CHECK(order == std::vector<std::int64_t>{2, 3, 1, 4});
}
