// CTest runs the suite "arithmetic" again with oneDNN held to each older instruction set.

#include <algorithm>
#include <numeric>
#include <thread>

#include "base/parallel.h"
#include "support.h"
#include "tiny_model.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

using Row = std::vector<float>;
using Rows = std::vector<Row>;

/// BERT in plain floats.
struct PlainBert {
  const TinyModel& model;

  Rows linear(const std::string& name, const Rows& inputs) const {
    const Row &weights = model.tensors.at(name + ".weight"),
              &bias = model.tensors.at(name + ".bias");
    Rows outputs;
    for (const Row& input : inputs) {
      Row& output = outputs.emplace_back(bias);
      for (std::size_t i = 0; i < output.size(); ++i) {
        output[i] += dot(input.data(), &weights[i * input.size()], input.size());
      }
    }
    return outputs;
  }

  static float dot(const float* left, const float* right, std::size_t size) {
    return std::inner_product(left, left + size, right, 0.F);
  }

  Rows add_and_normalize(const std::string& name, Rows rows, const Rows& others) const {
    const Row &gains = model.tensors.at(name + ".weight"), &bias = model.tensors.at(name + ".bias");
    for (std::size_t token = 0; token < rows.size(); ++token) {
      Row& row = rows[token];
      for (std::size_t i = 0; i < row.size(); ++i) row[i] += others[token][i];
      const float mean = std::reduce(row.begin(), row.end()) / row.size();
      for (float& value : row) value -= mean;
      const float deviation = std::sqrt(dot(row.data(), row.data(), row.size()) / row.size());
      for (std::size_t i = 0; i < row.size(); ++i) row[i] = row[i] / deviation * gains[i] + bias[i];
    }
    return rows;
  }

  Rows attend(const std::string& name, const Rows& states) const {
    const Rows queries = linear(name + "query", states), keys = linear(name + "key", states),
               values = linear(name + "value", states);
    const std::size_t size = model.shape.width / model.shape.heads;
    Rows context(states.size(), Row(model.shape.width));
    for (std::size_t head = 0; head < model.shape.width; head += size) {
      for (std::size_t token = 0; token < states.size(); ++token) {
        Row weights;
        for (const Row& key : keys) {
          weights.push_back(
              std::exp(dot(&queries[token][head], &key[head], size) / std::sqrt(size)));
        }
        const float total = std::reduce(weights.begin(), weights.end());
        for (std::size_t other = 0; other < states.size(); ++other) {
          for (std::size_t i = head; i < head + size; ++i) {
            context[token][i] += weights[other] / total * values[other][i];
          }
        }
      }
    }
    return context;
  }

  Rows states(const std::vector<std::uint32_t>& ids) const {
    const auto embedding = [&](const std::string& table, std::size_t row) {
      const float* first =
          &model.tensors.at("embeddings." + table + "_embeddings.weight")[row * model.shape.width];
      return Row(first, first + model.shape.width);
    };
    Rows rows, places;
    for (const std::uint32_t id : ids) {
      Row& place = places.emplace_back(embedding("position", rows.size()));
      std::ranges::transform(place, embedding("token_type", 0), place.begin(), std::plus());
      rows.push_back(embedding("word", id));
    }
    rows = add_and_normalize("embeddings.LayerNorm", rows, places);
    for (std::size_t i = 0; i < model.shape.layers; ++i) {
      const std::string layer = fmt::format("encoder.layer.{}.", i);
      const Rows context = attend(layer + "attention.self.", rows);
      rows = add_and_normalize(layer + "attention.output.LayerNorm", rows,
                               linear(layer + "attention.output.dense", context));
      Rows inner = linear(layer + "intermediate.dense", rows);
      for (Row& row : inner) {
        for (float& x : row) x *= std::erfc(-x / std::sqrt(2.F)) / 2;
      }
      rows = add_and_normalize(layer + "output.LayerNorm", rows,
                               linear(layer + "output.dense", inner));
    }
    return rows;
  }
};

template <class Combine = std::plus<>>
Row pooled(const Rows& rows, std::size_t first = 0, Combine combine = {}) {
  Row result = rows[first];
  for (std::size_t i = first + 1; i < rows.size(); ++i) {
    std::ranges::transform(result, rows[i], result.begin(), combine);
  }
  return result;
}

std::string random_text(std::size_t words, std::uint64_t seed) {
  Random random(seed);
  std::string text;
  for (std::size_t i = 0; i < words; ++i) (text += "abcde!z"[random.below(7)]) += ' ';
  return text;
}

}  // namespace

TEST_SUITE_BEGIN("arithmetic");

TEST_CASE("vectors agree with plain floats for every head size and length") {
  for (const TinyShape& shape : {TinyShape{32, 2}, {64, 2}, {48, 1}, {64, 1}}) {
    const TinyModel model(shape);
    const Encoder encoder = model.open();
    for (const std::size_t words : {0, 1, 5, 14, 15, 30, 31, 47, 78}) {
      CAPTURE(shape.width);
      CAPTURE(words);
      const std::string text = random_text(words, words);
      const Row vector = encoder.embed(text);
      CHECK(cosine(vector, pooled(PlainBert{model}.states(encoder.token_ids(text)))) > 0.998);
      CHECK(PlainBert::dot(vector.data(), vector.data(), shape.width) == doctest::Approx(1));
    }
  }
}

TEST_CASE("a vector depends on neither its batch nor the threads") {
  const Encoder encoder = TinyModel({.width = 64}).open();
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < 200; ++i) texts.push_back(random_text(i * i % 83, i));
  const Grid<float> together = encoder.embed(texts);
  with_threads(1, [&] { CHECK(encoder.embed(texts) == together); });

  std::vector<std::jthread> threads;
  for (std::size_t first = 0; first < 4; ++first) {
    threads.emplace_back([&, first] {
      for (std::size_t i = first; i < texts.size(); i += 4) {
        CHECK(std::ranges::equal(encoder.embed(texts[i]), together[i]));
      }
    });
  }
  CHECK(encoder.embed(std::vector<std::string>()).rows() == 0);
}

TEST_SUITE_END();

TEST_CASE("the model's own pooling is used") {
  const std::string text = random_text(9, 1);
  const auto check = [&](const std::string& setting, auto pool) {
    TinyModel model;
    model.files["1_Pooling/config.json"] = setting;
    const Encoder encoder = model.open("a b c d ");
    CAPTURE(setting);
    CHECK(cosine(encoder.embed(text), pool(PlainBert{model}.states(encoder.token_ids(text)))) >
          0.999);
  };
  check(R"({"pooling_mode_cls_token":true,"pooling_mode_mean_tokens":false})",
        [](const Rows& rows) { return rows[0]; });
  check(R"({"pooling_mode":"max"})",
        [](const Rows& rows) { return pooled(rows, 0, std::ranges::max); });
  check(R"({"pooling_mode":"mean","include_prompt":false})",
        [](const Rows& rows) { return pooled(rows, 5); });
}

TEST_CASE("weights may be half precision, and need no alignment") {
  const Row expected = TinyModel().open().embed("a b c");
  CHECK(TinyModel().open("", 1).embed("a b c") == expected);
  CHECK(TinyModel({.type = "F16"}).open("", 1).embed("a b c") == expected);
  CHECK(TinyModel({.type = "BF16"}).open().embed("a b c") == expected);
}
