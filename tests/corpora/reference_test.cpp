// The figures that an independent program gives on the public corpora, and floors for accuracy.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "base/strings.h"
#include "support/command.h"
#include "support/needs.h"
#include "text/stemmer.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-5); }

/// Reuters under the papers' analysis.
struct Reuters : Workspace {
  explicit Reuters(const std::string& order) {
    ok(fmt::format(
        "fstore ingest r.db {} --tokens letters --stemmer porter --stopwords {} --order {}",
        shell_word(corpus_path("reuters21578")),
        shell_word(corpus_path("stoplists") + "/smart.txt"), order));
  }

  std::string sizes(const std::string& fields) const {
    return sql("r.db",
               fmt::format("SELECT count(*) FROM fs_vocabulary(NULL, NULL, '{}') GROUP BY length",
                           fields));
  }

  void check_best(const std::string& options, const std::map<std::string, double>& best) const {
    const auto found = rows(fmt::format("top r.db --limit {} {}", best.size(), options));
    CHECK_MESSAGE(found.size() == best.size(), options);
    for (const JsonRow& row : found)
      CHECK_MESSAGE(row.at("score").number == near(best.at(row.at("term").text)), options);
  }
};

}  // namespace

TEST_CASE("the Porter stemmer gives its published vocabulary" * needs_corpora()) {
  const std::string words = read_file(corpus_path("porter") + "/porter/voc.txt");
  const std::string stems = read_file(corpus_path("porter") + "/porter/output.txt");
  const auto expected = split(stems, "\n");
  Stemmer stemmer("porter");
  std::size_t line = 0;
  for (const std::string_view word : split(words, "\n")) {
    const std::string_view stem = expected.at(line++);
    REQUIRE(stemmer.stem(word) == (stem.empty() ? word : stem));
  }
  CHECK(line > 42'000);
}

TEST_CASE("Reuters gives the phrases paper's reference values" * needs_whole_corpora()) {
  const Reuters here("sorted");
  CHECK(here.sizes("text") == "17435\n249890");
  struct Setting {
    std::string by;
    std::map<std::string, double> best;
    std::vector<double> penetration;
  };
  for (const Setting& setting :
       std::vector<Setting>{{"documents",
                             {{"reuter", 8743}, {"mln", 4463}, {"dlr", 4126}},
                             {.108, .222, .335, .516, .650}},
                            {"df",
                             {{"reuter", .913256}, {"mln", .423513}, {"dlr", .374466}},
                             {.096, .193, .315, .519, .659}},
                            {"ig --combine sum",
                             {{"ct", .288771}, {"shr", .211957}, {"net", .19767}},
                             {.280, .356, .452, .604, .706}},
                            {"chi2",
                             {{"ct", 1704.29}, {"shr", 1249.86}, {"net", 1202.93}},
                             {.396, .486, .576, .693, .784}},
                            {"chi2 --combine max", {}, {.940, .921, .926, .937, .932}},
                            {"or",
                             {{"shr", 985.229}, {"ct net", 972.756}, {"mln rev", 738.667}},
                             {.844, .880, .909, .928, .935}},
                            {"or --combine max",
                             {{"oil rapese", 47990}, {"tapioca", 28800}, {"copper", 28026.7}},
                             {.896, .921, .933, .946, .942}}}) {
    const std::string options = "--fields text --by " + setting.by;
    CAPTURE(options);
    if (!setting.best.empty()) here.check_best(options, setting.best);
    here.ok("fstore select r.db best --limit 10000 " + options);
    std::size_t size = 0;
    for (const JsonRow& row : here.rows("judge r.db best --sizes 250,1000,2000,5000,10000")) {
      if (row.at("length").text == "null")
        CHECK(std::abs(row.at("penetration").number - setting.penetration.at(size++)) < 0.00051);
    }
    CHECK(size == 5);
  }
}

TEST_CASE("Reuters gives the pairs paper's reference values" * needs_whole_corpora()) {
  const Reuters here("text");
  CHECK(here.sizes("title,text") == "19881\n292144");
  CHECK(here.sizes("title").starts_with("8182\n"));
  here.check_best("--by novelty --category grain --length 1",
                  {{"wheat", 1204.086}, {"grain", 813.682}, {"tonn", 682.836}, {"corn", 492.395}});
  here.check_best("--by novelty --category grain --length 2",
                  {{"wheat wheat", 1125.769}, {"wheat grain", 964.724}, {"tonn wheat", 927.320}});
  CHECK(
      here.sql(
          "r.db",
          "SELECT DISTINCT round(cutoff, 3) FROM fs_novelty WHERE category = 'grain' ORDER BY 1") ==
      "44.347\n151.652");
  JsonRow set = here.rows("select r.db novel --by novelty").at(0);
  CHECK(set["features"].number - set["phrases"].number == 1762);
  CHECK(set["phrases"].number == doctest::Approx(8058).epsilon(0.001));  // some tie
}

TEST_CASE("the default model is accurate, and its probabilities are true" * needs_whole_corpora()) {
  struct Floor {
    std::string corpus;
    std::string options;
    double micro_f1;
    std::optional<double> calibration_error;
  };
  // Reuters' calibration error varies with the seed, from .028 to .035.
  for (const Floor& floor : std::vector<Floor>{{"reuters21578", "", .88, .035},
                                               {"20news-bydate", "--encoding latin1", .875, .03},
                                               {"ohsumed-20000", "", .70, {}},
                                               {"banking77", "", .90, .03}}) {
    CAPTURE(floor.corpus);
    const Workspace here;
    here.ok(fmt::format("fstore ingest s.db {} {}", shell_word(corpus_path(floor.corpus)),
                        floor.options));
    CHECK(here.rows("train s.db").at(0).at("micro_f1").number >= floor.micro_f1);
    if (!floor.calibration_error) continue;
    CHECK(std::stod(here.sql("s.db",
                             "SELECT fs_calibration_error(probability, (document_id, category) IN "
                             "labels) FROM best_predictions")) <= *floor.calibration_error);
  }
}
