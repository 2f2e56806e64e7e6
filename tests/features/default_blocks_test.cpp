#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <utility>

#include "model/recipe.h"

using namespace fstore;

namespace {

struct Collection {
  std::size_t documents;
  std::size_t words;  // of each document
  std::size_t categories = 2;
};

std::vector<BlockSpec> blocks_for(Collection shape, const StringMap& options = {},
                                  const Analysis& analysis = {}) {
  Dataset training;
  for (std::uint32_t row = 0; row < shape.documents; ++row) {
    training.ids.push_back(row);
    training.text_hashes.push_back(row);
  }
  training.labels.categories.resize(shape.categories);
  training.load_corpus = [&](const Analysis& /*analysis*/) {
    Corpus corpus{analysis};
    corpus.spellings.add_row(std::string_view("word"));
    const std::vector<StemId> text(shape.words);
    for (std::size_t row = 0; row < shape.documents; ++row) {
      corpus.sequences.end_row();
      corpus.sequences.add_row(text);
    }
    return corpus;
  };
  const Catalog catalog{[&](const std::string& /*name*/) { return analysis; }};
  return completed(parse_options<Recipe>(options), training, catalog).blocks.value();
}

/// The largest change in a block's weight. An absent block weighs 0.
double jump_between(Collection one, Collection other) {
  std::map<std::string, double> changes;
  for (const int sign : {1, -1}) {
    for (BlockSpec block : blocks_for(sign == 1 ? one : other)) {
      const double weight = std::exchange(block.weight, 1);
      changes[format_blocks({block})] += sign * weight;
    }
  }
  double largest = 0;
  for (const auto& change : changes) largest = std::max(largest, std::abs(change.second));
  return largest;
}

}  // namespace

TEST_CASE("short texts and small collections get subwords, and many long texts do not") {
  const std::string words = "title,text:1 title,text:2=0.85 title:1=0.5";
  const std::string subwords = " default+subwords:title,text:";
  CHECK(format_blocks(blocks_for({6000, 70})) == words);
  CHECK(format_blocks(blocks_for({6000, 10})) == words + subwords + "3=0.8" + subwords + "5=0.8");
  CHECK(format_blocks(blocks_for({6000, 10, 77})) == words + subwords + "3=1.4");
  CHECK(format_blocks(blocks_for({60, 500})) ==
        "title,text:1 title,text:2=0.27 title:1=0.5" + subwords + "3=0.8" + subwords + "5=0.8");
}

TEST_CASE("the textbooks' methods get no subwords") {
  CHECK(blocks_for({100, 10}, {{"learner", "logistic"}}).size() == 5);
  for (const char* learner : {"rules", "rocchio", "knn", "bayes"})
    CHECK(blocks_for({100, 10}, {{"learner", learner}}).size() == 3);
  CHECK(blocks_for({100, 10}, {{"scaling", "none"}}).size() == 3);
  CHECK(blocks_for({100, 10}, {{"weighting", "counts"}}).size() == 3);
  CHECK(blocks_for({100, 10}, {}, {.tokens = Tokens::letters}).size() == 3);
}

TEST_CASE("no default weight jumps with the number of documents, words or categories") {
  for (std::size_t count = 100; count < 7000; count += count / 25)
    CHECK(jump_between({count, 100}, {count + count / 25, 100}) < 0.1);
  for (std::size_t words = 20; words < 80; ++words)
    CHECK(jump_between({6000, words}, {6000, words + 1}) < 0.1);
  for (std::size_t categories = 2; categories < 70; ++categories)
    CHECK(jump_between({100, 10, categories}, {100, 10, categories + 1}) < 0.1);
}
