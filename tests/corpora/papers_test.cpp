// The reference values come from an independent NumPy program, with the SMART stop list.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/command.h"
#include "support/needs.h"

using namespace fstore::testing;

namespace {

/// The rows of all the printed tables of a paper's experiment on Reuters.
class Paper {
 public:
  explicit Paper(const std::string& name, const std::string& settings = "") {
    here.ok("fstore ingest r.db " + shell_word(corpus_path("reuters21578")));
    rows_ = here.rows("run r.db " + shell_word(source_path("tools/experiments/" + name + ".toml")) +
                      " --set stopwords=" + shell_word(corpus_path("stoplists") + "/smart.txt") +
                      settings);
  }

  /// Checks a column of the one row that has these cells.
  void check(const std::map<std::string, std::string>& cells, const std::string& column,
             double reference, double margin) {
    std::vector<double> found;
    std::string wanted;
    for (const auto& [key, text] : cells) wanted += text + " ";
    for (JsonRow& row : rows_) {
      const auto matches = [&](const auto& cell) { return row[cell.first].text == cell.second; };
      if (std::ranges::all_of(cells, matches)) found.push_back(row.at(column).number);
    }
    INFO(wanted, column);
    REQUIRE(found.size() == 1);
    CHECK(std::abs(found[0] - reference) <= margin);
  }

  Workspace here;

 private:
  std::vector<JsonRow> rows_;
};

}  // namespace

TEST_CASE("the phrases paper's experiment gives the reference values" * needs_whole_corpora()) {
  Paper paper("phrases", " --set rho=0.6,0.9 --set longer=bigrams");
  const std::map<std::string, std::array<double, 5>> penetration{
      {"documents", {.108, .222, .335, .516, .650}}, {"df_avg", {.096, .193, .315, .519, .659}},
      {"ig_sum", {.280, .356, .452, .604, .706}},    {"chi2_avg", {.396, .486, .576, .693, .784}},
      {"chi2_max", {.940, .921, .926, .937, .932}},  {"or_avg", {.844, .880, .909, .928, .935}},
      {"or_max", {.896, .921, .933, .946, .942}}};
  const std::array sizes{"250", "1000", "2000", "5000", "10000"};
  for (const auto& [measure, levels] : penetration) {
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      paper.check({{"table", "table2"}, {"features", sizes[i]}}, measure, levels[i], .001);
    }
  }

  // Unigrams and then bigrams, at 0.6 and then at 0.9.
  const std::map<std::string, std::array<double, 4>> rocchio{
      {"df-avg", {.720, .751, .738, .737}},   {"ig-sum", {.726, .755, .741, .752}},
      {"chi2-avg", {.723, .752, .742, .741}}, {"chi2-max", {.724, .654, .731, .511}},
      {"or-avg", {.720, .690, .664, .610}},   {"or-max", {.679, .481, .540, .374}}};
  for (const auto& [measure, f1] : rocchio) {
    const bool ties_decide = measure == "chi2-max" || measure.starts_with("or");
    for (std::size_t i = 0; i < f1.size(); ++i) {
      paper.check({{"table", "table4"},
                   {"measure", measure},
                   {"rho", i < 2 ? "0.6" : "0.9"},
                   {"terms", i % 2 == 0 ? "unigrams" : "bigrams"}},
                  "micro_f1", f1[i], ties_decide ? .015 : .005);
    }
  }
}

TEST_CASE("the pairs paper's experiment gives the reference values, and reaches its record" *
          needs_whole_corpora()) {
  struct Reference {
    std::string learner;
    std::string baseline;
    std::vector<double> breakeven;
  };
  const Reference references[] = {{"svm", "all-words", {.863, .870, .866}},
                                  {"svm", "selected-words", {.866, .875, .868}},
                                  {"svm", "all-words-headlines", {.877, .882, .877}},
                                  {"svm", "selected-words-headlines", {.879, .883, .879}},
                                  {"svm", "category-words", {.854, .868}},
                                  {"svm", "category-words-headlines", {.885, .890}},
                                  {"knn", "all-words", {.767, .779, .772}},
                                  {"knn", "selected-words", {.779, .790, .785}},
                                  {"knn", "all-words-headlines", {.780, .790, .784}},
                                  {"knn", "selected-words-headlines", {.785, .794, .787}}};
  const std::array columns{"base", "novelty", "chi2"};
  Paper paper("pairs");
  for (const auto& [learner, baseline, breakeven] : references) {
    for (std::size_t i = 0; i < breakeven.size(); ++i) {
      paper.check({{"table", breakeven.size() == 3 ? "table1" : "table2"},
                   {"learner", learner},
                   {"baseline", baseline}},
                  columns[i], breakeven[i], .005);
    }
  }
  CHECK(std::stod(paper.here.plain_sql("r.db", "SELECT max(micro_breakeven) FROM metrics")) >=
        .888);
}
