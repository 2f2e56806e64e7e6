// train, predict, eval, compare and explain.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

const std::vector<std::string> learners{"svm", "rocchio", "knn", "bayes", "logistic", "rules"};

doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-4); }

struct ModelStore : SyntheticStore {
  using SyntheticStore::SyntheticStore;

  double number(const std::string& query) const { return std::stod(ask(query)); }
  double f1(const std::string& command) const { return rows(command).at(0).at("micro_f1").number; }

  /// Every byte of every model, and every feature.
  std::string fitted() const {
    return ask(
        "SELECT name, part, chunk, hex(bytes) FROM model_chunks JOIN models ON id = model_id "
        "ORDER BY 1, 2, 3; SELECT * FROM features ORDER BY 1, 2, 3");
  }

  void fit_everything(const std::string& options = "") const {
    ok(fmt::format("fstore select s.db novel --by novelty {0} && fstore select s.db best {0}",
                   options));
    ok("fstore train s.db --features novel,best " + options);
    for (const std::string& learner : learners)
      ok(fmt::format("fstore train s.db --name {0} --learner {0} {1}", learner, options));
  }
};

}  // namespace

TEST_CASE("every learner trains on every kind of feature set, under every weighting") {
  const ModelStore here;
  here.ok(
      "fstore select s.db best --limit 60 --headlines && "
      "fstore select s.db each --per-category --limit 15 && "
      "fstore select s.db novel --by novelty --per-category --length 1-3 && "
      "fstore select s.db asked --query 'SELECT term FROM fs_vocabulary WHERE documents > 4' && "
      "fstore select s.db both --union each,best");
  std::size_t turn = 0;
  for (const std::string& learner : learners) {
    ++turn;
    for (const char* set : {"best", "each", "novel", "asked", "both"}) {
      const std::string command =
          fmt::format("train s.db --learner {} --features {} --weighting {}", learner, set,
                      split("binary ltc tfidf idf counts", " ")[turn++ % 5]);
      CHECK_MESSAGE(here.f1(command) > 0.55, command);
    }
  }
}

TEST_CASE("a large constant feature does not throw the solver") {
  const ModelStore here({.documents = 1500});
  for (const std::string learner : {"svm", "logistic"}) {
    const double usual = here.f1("train s.db --learner " + learner);
    for (const int bias : {3, 10})
      CHECK(here.f1(fmt::format("train s.db --learner {} --bias {}", learner, bias)) >
            usual - 0.03);
  }
}

TEST_CASE("a text gets the same scores everywhere, and its explanation adds up to them") {
  const ModelStore here({.multi_label = true});
  here.ok("fstore select s.db each --per-category --limit 20");
  std::vector<std::string> recipes = learners;
  recipes.emplace_back("svm --features each");
  for (const std::string& recipe : recipes) {
    CAPTURE(recipe);
    here.ok("fstore train s.db --learner " + recipe);
    const std::string stored =
        "FROM predictions AS p JOIN documents AS d ON d.id = p.document_id CROSS JOIN ";
    CHECK(here.ask(
              "SELECT count(*), max(abs(c.score - p.score)) < 1e-6, min(c.assigned = p.assigned) " +
              stored + "fs_classify('default', d.text, d.title) AS c ON c.category = p.category") ==
          "200|1|1");
    CHECK(here.number("SELECT max(abs(error)) FROM (SELECT sum(contribution) - p.score AS error " +
                      stored +
                      "fs_explain('default', d.text, d.title) AS e ON e.category = p.category "
                      "GROUP BY d.id, p.category)") < 1e-4);
    CHECK(
        here.ask("SELECT min(fs_predict('default', text, title) IS iif(assigned, category, NULL)) "
                 "FROM best_predictions JOIN documents ON id = document_id") == "1");

    const auto from_file = here.rows("predict s.db d.csv --top 4");
    for (const JsonRow& row : here.rows("predict s.db --split test --top 4"))
      CHECK(row.at("scores").text ==
            from_file.at(std::stoi(row.at("id").text) - 1).at("scores").text);
    const auto causes = here.rows("explain s.db --id 8 --category c1 --limit 2");
    double sum = 0;
    for (const JsonRow& cause : causes) sum += cause.at("contribution").number;
    CHECK(sum == near(here.number(
                     "SELECT score FROM predictions WHERE document_id = 8 AND category = 'c1'")));
    if (recipe == "knn") CHECK(causes[0].at("kind").text == "neighbour");
    if (recipe == "rules") CHECK(contains(here.ok("fstore explain s.db --id 8").out, " rule "));
  }
}

TEST_CASE("a linear model's weights and vectors give its scores") {
  const ModelStore here;
  here.ok("fstore train s.db --learner rocchio");
  CHECK(here.number(
            "WITH w AS MATERIALIZED (SELECT * FROM fs_weights('default')) "
            "SELECT max(abs(score - dot)) FROM predictions JOIN ("
            "  SELECT document_id, category, sum(value * weight) AS dot"
            "  FROM fs_vectors('default', 'test') CROSS JOIN w USING (feature_id) GROUP BY 1, 2) "
            "USING (document_id, category)") < 1e-4);
}

TEST_CASE("the rules' SQL selects the documents that the model labels, with no extension") {
  const ModelStore here({.documents = 120, .categories = 2, .multi_label = true});
  here.ok("fstore train s.db --learner rules --min-documents 2");
  std::vector<std::string> conditions;
  for (const JsonRow& rule : here.rows("rules s.db --category c0 --sql"))
    conditions.push_back("(" + rule.at("condition").text + ")");
  REQUIRE(!conditions.empty());
  CHECK(here.plain_sql("s.db", "SELECT id FROM documents WHERE split = 'test' AND (" +
                                   join(conditions, " OR ") + ") ORDER BY 1") ==
        here.ask(
            "SELECT document_id FROM predictions WHERE category = 'c0' AND score > 0 ORDER BY 1"));
}

TEST_CASE("extra features join the text's, and such a model refuses bare text") {
  const ModelStore here;
  here.plain_sql("s.db",
                 "UPDATE documents SET title = '', text = 'same words ' || (id % 7), meta = "
                 "json_object('from', (SELECT category FROM labels WHERE document_id = id));"
                 "CREATE VIEW sender AS SELECT id AS document_id, meta ->> 'from' AS feature, 1 AS "
                 "value FROM documents");
  CHECK(here.f1("train s.db") < 0.5);
  CHECK(here.f1("train s.db --extra-features sender") == 1);
  CHECK(here.rows("predict s.db --split test").size() == 50);
  CHECK(contains(here.ok("fstore explain s.db --id 4").out, "extra"));
  CHECK(contains(here.refusal("predict s.db", "same words\n"), "sender"));
  CHECK(contains(here.refusal("sql s.db \"SELECT fs_predict('default', 'a')\""), "sender"));
  CHECK(
      contains(here.refusal("train s.db --extra-features labels"), "document_id, feature, value"));
}

TEST_CASE("an extra feature's value may be a number as a CSV file spells it, and no other text") {
  const ModelStore here;
  const auto train_with = [&](const std::string& value) {
    here.ask("DROP VIEW IF EXISTS v; CREATE VIEW v AS SELECT id AS document_id, 'x' AS feature, " +
             value + " AS value FROM documents");
    return "train s.db --extra-features v";
  };
  here.f1(train_with("id % 7 + 0.5"));
  const std::string from_numbers = here.fitted();
  here.f1(train_with("(id % 7) || '.50'"));
  CHECK((here.fitted() == from_numbers));
  CHECK(contains(here.refusal(train_with("'12,50'")), "found '12,50'"));
}

TEST_CASE("a handful of documents gives no near-certain label") {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const ModelStore here({.documents = 12, .categories = 2, .seed = seed});
    here.ok("fstore train s.db && fstore predict s.db --where 1 --save");
    CHECK(here.number("SELECT max(probability) FROM best_predictions") < 0.95);
  }
}

TEST_CASE("predict gives the best few labels, or only the sure ones, or each category its share") {
  const ModelStore here({.documents = 400, .categories = 8});
  here.plain_sql("s.db",
                 "UPDATE documents SET text = substr(text, 1, 30)");  // to leave it in doubt
  here.ok("fstore train s.db");
  for (const JsonRow& row : here.rows("predict s.db --split test --top 8")) {
    double sum = 0;
    for (const Cell& probability : row.at("probabilities").items) sum += probability.number;
    CHECK(sum == near(1));
  }
  const auto probabilities = [&](const std::string& options) {
    std::vector<double> given;
    for (const JsonRow& row : here.rows("predict s.db --split test " + options))
      for (const Cell& probability : row.at("probabilities").items)
        given.push_back(probability.number);
    return given;
  };
  std::vector<double> sure = probabilities("");
  CHECK(sure.size() == 100);
  CHECK(probabilities("--top 3").size() == 300);
  CHECK(std::erase_if(sure, [](double probability) { return probability < 0.9; }) > 0);
  CHECK(probabilities("--min-probability 0.9") == sure);
  CHECK(probabilities("--precision 0.99").size() < probabilities("--precision 0.5").size());
  here.ok("fstore train s.db --assign proportional");
  CHECK(here.ask("SELECT min(given = (SELECT round(count(*) / 3.0) FROM labels AS l WHERE "
                 "document_id % 4 AND l.category = p.category)) FROM (SELECT category, "
                 "sum(assigned) AS given FROM predictions GROUP BY 1) AS p") == "1");
  CHECK(probabilities("--proportional").size() ==
        here.number("SELECT sum(assigned) FROM predictions"));
}

TEST_CASE("predict hands a sheet back, and labels the store's unlabelled rows") {
  const ModelStore here;
  here.write("new.csv", "ticket,text,note\n7,\"do, gu\",\"say \"\"hi\"\"\"\n");
  here.ok("fstore train s.db");
  const std::string sheet = here.ok("fstore predict s.db new.csv --csv").out;
  CHECK(sheet.starts_with("ticket,text,note,labels,scores,probabilities"));
  CHECK(contains(sheet, "\n7,\"do, gu\",\"say \"\"hi\"\"\",c"));
  CHECK(here.rows("predict s.db new.csv new.csv").size() == 2);
  here.plain_sql("s.db", "INSERT INTO documents (text) VALUES ('do gu')");
  CHECK(here.rows("predict s.db --split unlabelled").at(0).at("labels").items.size() == 1);
}

TEST_CASE("train --all learns from every document, and keeps the held-out figures") {
  const ModelStore here;
  const double held_out = here.f1("train s.db");
  CHECK(here.f1("train s.db --all") == held_out);
  CHECK(here.f1("eval s.db") == held_out);
  CHECK(here.ask("SELECT models.documents, basis LIKE 'held out%' FROM models, metrics") ==
        "200|1");
}

TEST_CASE("eval and compare give what the SQL aggregates give") {
  const ModelStore here({.multi_label = true});
  here.ok("fstore train s.db && fstore train s.db --name other --learner rules");
  const JsonRow figures = here.rows("eval s.db").at(0);
  const std::string judged =
      "WITH j AS (SELECT *, (document_id, category) IN labels AS truth FROM predictions "
      "WHERE model = 'default') ";
  for (const auto& figure : std::map<std::string, std::string>{
           {"micro_precision", "SELECT fs_precision(assigned, truth) FROM j"},
           {"micro_recall", "SELECT fs_recall(assigned, truth) FROM j"},
           {"micro_f1", "SELECT fs_f1(assigned, truth) FROM j"},
           {"macro_f1",
            "SELECT avg(x) FROM (SELECT fs_f1(assigned, truth) AS x FROM j GROUP BY category)"},
           {"macro_breakeven",
            "SELECT avg(x) FROM (SELECT fs_breakeven(score, truth) AS x FROM j GROUP BY category)"},
           {"accuracy",
            "SELECT avg(x) FROM (SELECT min(assigned = truth) AS x FROM j GROUP BY document_id)"},
           {"precision_at_3",
            "SELECT avg(x) FROM (SELECT fs_precision_at(score, truth, 3) AS x FROM j "
            "GROUP BY document_id HAVING max(truth))"}}) {
    CHECK_MESSAGE(figures.at(figure.first).number == near(here.number(judged + figure.second)),
                  figure.first);
  }
  CHECK(here.rows("eval s.db --per-category").size() == 4);
  double wrong = 0;
  for (const JsonRow& row : here.rows("eval s.db --model other --confusions"))
    if (row.at("predicted").text != "null") wrong += row.at("documents").number;
  CHECK(wrong > 0);
  CHECK(wrong == here.number("SELECT count(*) FROM confusions WHERE model = 'other'"));

  JsonRow row = here.rows("compare s.db other default").at(0);
  const double difference = figures.at("micro_f1").number - here.f1("eval s.db --model other");
  CHECK(row["difference"].number == near(difference));
  CHECK(row["relative_gain"].number == near(difference / (1 - row["a"].number)));
  CHECK((row["low"].number < difference && difference < row["high"].number));
  CHECK(here.rows("compare s.db other default").at(3).at("p").number ==
        near(here.number("SELECT fs_paired_p(b.breakeven, a.breakeven) FROM category_metrics AS a "
                         "JOIN category_metrics "
                         "AS b USING (category) WHERE a.model = 'other' AND b.model = 'default'")));
}

TEST_CASE("cross-validation selects again in each fold, so random labels score at chance") {
  const ModelStore here({.documents = 400, .categories = 2});
  here.plain_sql("s.db", "UPDATE labels SET category = 'c' || (document_id / 4 % 2)");
  here.ok(
      "fstore select s.db best --limit 200 && fstore train s.db --features best --min-documents 1");
  CHECK(here.f1("eval s.db --split train") > 0.8);
  CHECK(here.f1("eval s.db --folds 4") < 0.6);
}

TEST_CASE("neither the threads nor the test split change a feature, a weight or a threshold") {
  const Synthetic shape{.documents = 600, .categories = 18, .multi_label = true};
  const ModelStore one(shape);
  one.fit_everything("--threads 1");
  const ModelStore many(shape);
  many.fit_everything("--threads 3");
  CHECK((one.fitted() == many.fitted()));
  CHECK((one.ask("SELECT * FROM predictions") == many.ask("SELECT * FROM predictions")));

  // ModelStore afresh, so that the test texts also change the order in which stems are numbered.
  many.plain_sql(
      "s.db",
      ".headers on\n.mode csv\n.once other.csv\n"
      "SELECT key AS id, split, title, iif(split = 'test', 'novel ' || (SELECT text FROM "
      "documents WHERE id = 601 - d.id), text) AS text, iif(split = 'test', 'c1|new', "
      "(SELECT group_concat(category, '|') FROM labels WHERE document_id = d.id)) AS labels "
      "FROM documents AS d;");
  many.ok("rm s.db && fstore ingest s.db other.csv");
  many.fit_everything();
  CHECK((one.fitted() == many.fitted()));
}

TEST_CASE("bad input is refused in one line that says where, and changes nothing") {
  const ModelStore here;
  here.write("quote.csv", "text,label\nfine,a\n\"never closed,b\n");
  here.write("bytes.csv", "text,label\nfine,a\ncaf\xe9,b\n");
  here.write("one.csv", "split,text,label\ntrain,wheat,a\ntrain,corn,a\n");
  CHECK(contains(here.refusal("ingest s.db one.csv --text body"), "body"));
  CHECK(contains(here.refusal("ingest s.db quote.csv"), "quote.csv:3"));
  CHECK(contains(here.refusal("ingest s.db bytes.csv"), "bytes.csv:3"));
  CHECK(contains(here.refusal("ingest new.db bytes.csv"), "--encoding"));
  here.ok("fstore ingest one.db one.csv");
  CHECK(contains(here.refusal("train one.db"), "categor"));
  for (const char* verb : {"predict", "eval", "explain", "rules"})
    CHECK(contains(here.refusal(fmt::format("{} s.db --model nosuch", verb), "text\n"), "nosuch"));
  CHECK(contains(here.refusal("train s.db --learner knn --cost 1"), "--cost"));
}

TEST_CASE("eval replaces figures that a feature set or a table of features has outdated") {
  const ModelStore here;
  here.ok(
      "fstore select s.db best --limit 3 && fstore train s.db --features best && "
      "fstore eval s.db --folds 2 && fstore select s.db best --limit 50");
  CHECK(here.ask("SELECT split FROM metrics WHERE stale") == "cv2");
  const double crossed = here.f1("eval s.db --folds 2");
  CHECK(here.number("SELECT micro_f1 FROM metrics WHERE split = 'cv2' AND NOT stale") ==
        near(crossed));

  here.ask("CREATE TABLE hints AS SELECT document_id, category AS feature, 1 AS value FROM labels");
  const double hinted = here.f1("train s.db --extra-features hints");
  const auto is_stale = [&] { return here.rows("info s.db").back().at("stale").number == 1; };
  CHECK_FALSE(is_stale());
  here.ask("UPDATE hints SET feature = 'c0'");
  CHECK(is_stale());
  CHECK(contains(here.ok("fstore predict s.db --split test").err, "older than its data"));
  CHECK(contains(here.ok("fstore report s.db -o -").out, "out of date"));
  CHECK(contains(here.run("fstore verify s.db").out, "data changed"));
  const double misled = here.f1("eval s.db");
  CHECK(misled < hinted);
  CHECK(here.number("SELECT micro_f1 FROM metrics") == near(misled));
}

TEST_CASE("cross-validation refuses a query that would see the held-out labels") {
  const ModelStore here;
  here.ok("fstore select s.db best --limit 30 && fstore train s.db --name first");
  here.ask(
      "CREATE VIEW seen AS SELECT term FROM (SELECT *, 'c0' AS category FROM occurrences WHERE "
      "document_id < 20) "
      "JOIN labels USING (document_id, category)");
  for (const std::string source : {"seen", "features WHERE feature_set = 'best'",
                                   "documents AS d, fs_explain('first', d.text) WHERE id < 20",
                                   "fs_vocabulary WHERE fs_predict('first', term) = 'c0'"}) {
    here.ok("fstore select s.db own --query " + shell_word("SELECT term FROM " + source));
    here.ok("fstore train s.db --features own");
    CHECK(contains(here.refusal("eval s.db --folds 2"), "held-out"));
  }
  here.ok("fstore select s.db own --query 'SELECT term FROM fs_contingency WHERE a > 3'");
  CHECK(here.f1("eval s.db --folds 2") > 0.5);
}

TEST_CASE("--assign natural chooses only the cuts, and few documents bring a caution") {
  const ModelStore here;
  const std::string sure = "SELECT sum(probability) FROM best_predictions";
  const double fitted = here.f1("train s.db");
  const std::string calibrated = here.ask(sure);
  here.ok("fstore train s.db --assign natural");
  CHECK(here.ask(sure) == calibrated);
  CHECK(here.f1("train s.db --name lean --assign natural --figures-only") ==
        doctest::Approx(fitted).epsilon(0.05));
  here.ask("DELETE FROM documents WHERE split = 'test' OR id > 20");
  CHECK(here.rows("train s.db --name lean --assign natural --figures-only")
            .at(0)
            .at("documents")
            .number > 0);
  CHECK(contains(here.ok("fstore train s.db").err, "rest on only"));
}

TEST_CASE("what would give misleading figures or labels is refused") {
  const ModelStore here({.multi_label = true});
  here.ask("INSERT INTO documents (text) VALUES ('ba da')");
  CHECK(here.f1("train s.db") == here.f1("train s.db --name copy"));
  CHECK(here.f1("eval s.db --split Test") == here.f1("eval s.db"));
  for (const std::string option :
       {"--top 2", "--min-probability 0.5", "--precision 0.5", "--proportional"})
    CHECK(contains(here.refusal("predict s.db --split test --save " + option), "leave out"));
  CHECK(contains(here.refusal("eval s.db --split unlabelled"), "no labelled documents"));
  CHECK(contains(here.refusal("predict s.db --split tset"), "'tset'"));
  CHECK(contains(here.refusal("remove s.db --analysis default"), "stays"));
  here.ok("fstore export s.db --format model -o m.db");
  CHECK(contains(here.refusal("verify m.db"), "an exported model"));
  here.ask("UPDATE labels SET category = 'renamed' WHERE category = 'c0'");
  CHECK(contains(here.ok("fstore eval s.db").err, "no such category: renamed"));
}

TEST_CASE("a set may be for a category named false, and one that a fold lacks") {
  const ModelStore here;
  here.ask("UPDATE labels SET category = 'false' WHERE document_id = 1");
  here.ok(
      "fstore select s.db one --category false && fstore train s.db --features one && "
      "fstore eval s.db --folds 3");
  CHECK(contains(here.ask("SELECT command FROM runs WHERE name = 'one'"), "--category false"));
  CHECK(contains(here.refusal("select s.db two --union one --category false"), "no effect"));
}

TEST_CASE("the seed decides how the rules learner divides its documents") {
  const ModelStore here;
  here.ok(
      "fstore train s.db --learner rules && fstore train s.db --learner rules --seed 1 --name b");
  CHECK(here.number("SELECT count(DISTINCT bytes) FROM model_chunks WHERE part GLOB "
                    "'classifier*conditions*'") >
        here.number("SELECT count(DISTINCT part) FROM model_chunks WHERE part GLOB "
                    "'classifier*conditions*'"));
}

TEST_CASE("stored documents are labelled alike in every batch") {
  const ModelStore here;
  here.ok("fstore train s.db");
  here.ask("INSERT INTO documents (text) SELECT 'ba da' FROM generate_series(1, 8200)");
  CHECK(here.ok("fstore predict s.db --split unlabelled --save --jsonl | wc -l").out == "8200\n");
  CHECK(here.ask("SELECT count(*), count(DISTINCT scores) FROM packed_predictions WHERE "
                 "document_id > 200") == "8200|1");
}
