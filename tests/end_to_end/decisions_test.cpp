#include <doctest/doctest.h>

#include <cmath>
#include <string>

#include "base/random.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// Twelve words from a common stock. In a rare text, about a third come from a small corner of it.
std::string text_of(bool rare, Random& random) {
  std::string text;
  for (int i = 0; i < 12; ++i)
    text += " w" + std::to_string(random.below(rare && random.below(3) == 0 ? 30 : 1500));
  return text;
}

/// Trains on 30 rare documents among 6,000, and tests on 200 among 4,200.
struct SkewedStore : Workspace {
  SkewedStore() {
    Random random(1);
    std::string csv = "split,label,text\n";
    for (int row = 0; row < 10200; ++row) {
      const bool rare = row < 30 || row >= 10000;
      csv += row < 6000 ? "train," : "test,";
      csv += (rare ? "rare," : "usual,") + text_of(rare, random) + "\n";
    }
    ok("fstore ingest s.db -", csv);
  }

  double number(const std::string& query) const { return std::stod(sql("s.db", query)); }
};

}  // namespace

TEST_CASE("a class with one document in two hundred is found, and the scores show why") {
  const SkewedStore here;
  for (const std::string learner : {"logistic", "svm"}) {
    CAPTURE(learner);
    here.ok("fstore train s.db --learner " + learner);
    CHECK(here.number("SELECT f1 FROM category_metrics WHERE category = 'rare'") > 0.5);
    CHECK(here.number("SELECT count(*) FROM predictions WHERE assigned <> (score > 0)") == 0);
    CHECK(here.number("SELECT min(probability) FROM best_predictions") >= 0.5);
  }
  CHECK(here.number("SELECT weight FROM fs_weights('default') WHERE term IS NULL AND category = "
                    "'rare'") ==
        doctest::Approx(here.number("SELECT sum(contribution) FROM fs_explain('default', 'w1 w2') "
                                    "WHERE kind = 'bias' AND category = 'rare'")));
}

TEST_CASE("the audit does not suspect a class for being rare, yet finds a wrong label in it") {
  const SkewedStore here;
  here.ok(
      "fstore sql s.db \"UPDATE labels SET category = 'rare' WHERE document_id IN (101, 102)\"");
  here.ok("fstore audit s.db --kind labels --limit all");
  CHECK(here.number("SELECT count(*) FROM audit WHERE label = 'rare' AND document_id <= 30") < 10);
  CHECK(here.number("SELECT count(*) FROM audit WHERE document_id IN (101, 102)") > 0);
}

TEST_CASE("off-topic text gets no sure label") {
  const Workspace here;
  ingest_sample(here);
  here.ok("fstore train s.db");
  const std::string texts =
      "My parcel has not arrived\nThe weather is nice and the sun is out\n"
      "My cat likes to sleep on the sofa\nWho won the football match last night\n";
  auto rows = here.rows("predict s.db", texts);
  auto precise = here.rows("predict s.db --precision 0.9", texts);
  REQUIRE(rows.size() == 4);
  CHECK(rows[0]["probabilities"].items.at(0).number > 0.95);
  CHECK(precise[0]["labels"].items.size() == 1);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    CHECK(rows[i]["probabilities"].items.at(0).number < 0.8);
    CHECK(precise[i]["labels"].items.empty());
  }
}

TEST_CASE("words that occur in every category give no sure label") {
  const Workspace here;
  ingest_sample(here);
  here.ok("fstore train s.db");
  const std::string vague = "The sun is out\nIt is not the end\nWhat is the time\nthe and is\n";
  for (JsonRow& row : here.rows("predict s.db", vague)) {
    CHECK(row["labels"].items.size() == 1);
    CHECK(row["probabilities"].items.at(0).number < 0.65);
  }
  for (JsonRow& row : here.rows("predict s.db --precision 0.9", vague))
    CHECK(row["labels"].items.empty());

  // One specific word is enough, however short the text is.
  for (JsonRow& row : here.rows("predict s.db --precision 0.95", "password\nWhere is my parcel\n"))
    CHECK(row["labels"].items.size() == 1);
}

TEST_CASE("contradictory labels at a high cost are fitted to the optimum, or refused") {
  const Workspace here;
  std::string csv = "split,label,text\n";
  for (int row = 0; row < 60; ++row)
    csv += std::string(row % 3 == 0 ? "train,b," : "train,a,") + (row < 30 ? "red\n" : "blue\n");
  here.ok("fstore ingest s.db -", csv + "test,a,red blue\n");
  const std::string train =
      "train s.db --scaling none --assign natural --name-examples 0 --tolerance 1e-5 ";

  // Two thirds of the copies of each text are in `a`, so the squared hinge is least at a third.
  here.ok("fstore " + train + "--cost 2000");
  for (JsonRow& row : here.rows("predict s.db", "red\nblue\n"))
    CHECK(std::abs(row["scores"].items.at(0).number - 1.0 / 3) < 0.1);

  CHECK(contains(here.refusal(train + "--learner logistic --cost 1e6"), "did not converge"));
}

TEST_CASE("a model of format 1 keeps its probabilities, and its answers at a precision") {
  const Workspace here;
  here.ok("xz --decompress --stdout " + shell_word(source_path("tests/fixtures/format-1.db.xz")) +
          " >s.db");
  auto rows = here.rows("predict s.db --precision 0.95", "The weather is nice and the sun is out");
  CHECK(rows.at(0)["probabilities"].items.at(0).number == doctest::Approx(0.9656).epsilon(1e-4));
  CHECK(here.rows("predict s.db --precision 0.99", "My parcel is late")[0]["labels"].items.empty());
}
