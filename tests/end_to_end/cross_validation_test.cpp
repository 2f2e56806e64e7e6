#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "support/command.h"

using namespace fstore::testing;

TEST_CASE("the folds' figures are those of their stored predictions") {
  const SyntheticStore here;
  here.ok("fstore train s.db");
  const JsonRow once = here.rows("eval s.db --folds 3").at(0);
  const std::vector<JsonRow> folds = here.rows("eval s.db --folds 3 --repeats 2 --per-fold");
  REQUIRE(folds.size() == 6);
  const std::vector<JsonRow> counted = here.rows(R"sql(sql s.db "
      SELECT count(*) AS documents, avg(labels = json_array(category)) AS accuracy,
             avg(correct) AS correct
      FROM fold_predictions JOIN labels USING (document_id) GROUP BY repeat, fold")sql");
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < folds.size(); ++i) {
    const double accuracy = counted.at(i).at("accuracy").number;
    CHECK(folds[i].at("accuracy").number == doctest::Approx(accuracy));
    CHECK(counted[i].at("correct").number == doctest::Approx(accuracy));
    CHECK(folds[i].at("training_documents").number == 150 - counted[i].at("documents").number);
    sum += accuracy;
    squares += accuracy * accuracy;
  }
  const JsonRow twice = here.rows("eval s.db --folds 3 --repeats 2").at(0);
  CHECK(twice.at("micro_f1").number == once.at("micro_f1").number);
  CHECK(twice.at("accuracy_mean").number == doctest::Approx(sum / 6));
  const double deviation = std::sqrt((squares - sum * sum / 6) / 5);
  CHECK(twice.at("accuracy_sd").number == doctest::Approx(deviation));
  CHECK(std::stod(here.ask("SELECT sd FROM fold_summary WHERE metric = 'accuracy'")) ==
        doctest::Approx(deviation));
  CHECK(std::stoi(here.ask("SELECT count(*) FROM (SELECT DISTINCT document_id, fold "
                           "FROM fold_predictions)")) > 200);

  CHECK(contains(here.refusal("eval s.db --repeats 2"), "need --folds"));
  here.ok("fstore verify s.db && fstore check s.db");
  here.ok("cp s.db forged.db");
  here.plain_sql("forged.db", "UPDATE fold_evaluations SET macro_f1 = 1 WHERE repeat = 2");
  CHECK(contains(here.run("fstore verify forged.db").out, "fold_metrics"));
  here.ask("DELETE FROM documents WHERE id = (SELECT min(document_id) FROM fold_predictions)");
  CHECK(here.ask("SELECT count(*), min(stale) FROM fold_predictions") == "298|1");
}

TEST_CASE("compare --folds is Nadeau and Bengio's test on the folds that the models share") {
  const SyntheticStore here;
  here.ok("fstore train s.db && fstore train s.db --name rules --learner rules");
  const JsonRow row = here.rows("compare s.db rules default --folds 3 --repeats 2").at(0);
  const JsonRow plain = here.rows(R"sql(sql s.db "
      SELECT avg(d) AS mean, (total(d * d) - 6 * avg(d) * avg(d)) / 5 AS variance,
             total(documents) / total(training_documents) AS sizes
      FROM (SELECT b.micro_f1 - a.micro_f1 AS d, a.documents, a.training_documents
            FROM fold_metrics AS a JOIN fold_metrics AS b USING (repeat, fold)
            WHERE a.model = 'rules' AND b.model = 'default')")sql")
                            .at(0);
  const double mean = plain.at("mean").number;
  const double error =
      std::sqrt((1.0 / 6 + plain.at("sizes").number) * plain.at("variance").number);
  CHECK(row.at("difference").number == doctest::Approx(mean));
  CHECK(row.at("t").number == doctest::Approx(mean / error));
  CHECK(row.at("high").number == doctest::Approx(mean + 2.570582 * error));
  // Student's distribution with five degrees of freedom has a closed form.
  const double angle = std::atan(mean / error / std::sqrt(5.0));
  const double cosine = std::cos(angle);
  CHECK(row.at("p").number ==
        doctest::Approx(0.5 - (angle + std::sin(angle) * (cosine + 2 * std::pow(cosine, 3) / 3)) /
                                  std::numbers::pi));
  CHECK(here.ask("SELECT count(*) FROM (SELECT DISTINCT repeat, fold, document_id "
                 "FROM fold_predictions)") == "300");

  here.ok("fstore train s.db --name seeded --learner bayes --seed 7");
  const JsonRow same = here.rows("compare s.db seeded seeded --folds 3").at(0);
  CHECK(same.at("p").number == doctest::Approx(0.5));
  CHECK(here.ask("SELECT count(*) FROM cross_validations WHERE model = 'seeded'") == "0");
}
