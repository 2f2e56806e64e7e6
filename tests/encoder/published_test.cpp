// Compares with what record_references.py recorded. The first run downloads the three models.
// A test is skipped if its model is neither in the cache nor to be had from the hub.

#include <algorithm>

#include "base/json_value.h"
#include "base/strings.h"
#include "encoder/encoder.h"
#include "support.h"
#include "support/encoders.h"
#include "support/scratch.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

void check_published(const std::string& name) {
  const auto recorded =
      nlohmann::json::parse(read_file(source_path("tests/encoder/references.json")));
  const std::vector<std::string> texts = recorded["texts"];
  const std::vector<std::vector<std::uint32_t>> ids = recorded["models"][name]["ids"];
  const std::vector<std::vector<float>> vectors = recorded["models"][name]["thousandths"];

  const Encoder encoder = Encoder::open(name, {.download = true});
  for (std::size_t i = 0; i < texts.size(); ++i) {
    CAPTURE(texts[i]);
    CHECK(encoder.token_ids(texts[i]) == ids[i]);
  }
  const Grid<float> together = encoder.embed(std::span(texts).first(vectors.size()));
  double total = 0;
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    CAPTURE(texts[i]);
    CHECK(cosine(together[i], vectors[i]) > 0.97);
    CHECK(std::ranges::equal(encoder.embed(texts[i]), together[i]));
    total += cosine(together[i], vectors[i]);
  }
  CHECK(total / vectors.size() > 0.99);
}

}  // namespace

TEST_CASE("MiniLM matches sentence-transformers" * doctest::test_suite("arithmetic") *
          needs_encoder("all-MiniLM-L6-v2")) {
  check_published("sentence-transformers/all-MiniLM-L6-v2");
}

TEST_CASE("e5 matches sentence-transformers" * needs_encoder("intfloat/e5-small-v2")) {
  check_published("intfloat/e5-small-v2");
}

TEST_CASE("the multilingual MiniLM matches sentence-transformers" * needs_encoder("multilingual")) {
  check_published("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2");
}

TEST_CASE("a published model of another architecture is refused by name" *
          needs_encoder("all-mpnet-base-v2", "config.json")) {
  check_refused([] { Encoder::open("all-mpnet-base-v2", {.download = true}); }, "'mpnet'");
}
