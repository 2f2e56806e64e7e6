// Models in a database that is not a store, and a rule of abstention that travels with a model.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/hash.h"
#include "base/random.h"
#include "model/bytes.h"
#include "model/explanation.h"
#include "model/in_memory.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// A trained store, its exported model, and its documents in a user's own table.
struct Tickets : SyntheticStore {
  explicit Tickets(const std::string& options = "") : SyntheticStore({.documents = 600}) {
    ask("UPDATE documents SET text = title || ' ' || text, title = ''");
    ok("fstore train s.db " + options + " && fstore export s.db -o model.db");
    plain_sql("own.db", R"(ATTACH 's.db' AS s;
        CREATE TABLE tickets AS SELECT id, split, text AS body, category AS team, id % 3 AS region
        FROM s.documents JOIN s.labels ON document_id = id ORDER BY id)");
  }

  std::string own(const std::string& query) const { return sql("own.db", query); }

  std::string failure(const std::string& query) const {
    const Outcome outcome = run("sqlite3 own.db \".load $FSTORE_EXTENSION\" " + shell_word(query));
    CHECK(outcome.status == 1);
    return outcome.err;
  }

  /// Each test document's label, score and probability.
  static std::string labels_by(const std::string& model, const std::string& tables = "tickets") {
    return fmt::format(
        "SELECT fs_predict({0}, body), score, probability FROM {1}, fs_classify({0}, body) WHERE "
        "split = 'test' AND rank = 1 ORDER BY id;",
        model, tables);
  }
};

}  // namespace

TEST_CASE("fs_fit, an attached model and the command give the same scores") {
  const Tickets here("--cost 2 --precision 0.8");
  const std::string expected =
      here.ask("ATTACH 'own.db' AS own; " + Tickets::labels_by("'default'"));
  CHECK(split(expected, "\n").size() == 150);
  CHECK(here.own("ATTACH 'model.db' AS m; " + Tickets::labels_by("'m.default'")) == expected);
  here.own(
      R"(CREATE TABLE fitted AS SELECT fs_fit(body, team, '{"cost": 2, "precision": 0.8}') AS blob
              FROM tickets WHERE split = 'train')");
  CHECK(here.own(Tickets::labels_by("blob", "fitted, tickets")) == expected);
  CHECK(here.own("ATTACH 'model.db' AS m; " + Tickets::labels_by("fs_model('m.default')")) ==
        expected);
}

TEST_CASE("each group gets its own model, and every model function takes a blob") {
  const Tickets here;
  here.own(
      "CREATE TABLE models AS SELECT region, fs_fit(body, region || team) AS model FROM tickets "
      "GROUP BY region");
  CHECK(here.own("SELECT count(*) FROM tickets JOIN models USING (region) WHERE fs_predict(model, "
                 "body) = region || team") == "600");
  CHECK(here.own("SELECT count(DISTINCT category) FROM models, fs_weights(models.model)") == "12");
  CHECK(here.own("SELECT count(DISTINCT category) FROM models, fs_explain(models.model, (SELECT "
                 "body FROM tickets))") == "12");
  CHECK(here.own("SELECT fs_category('1C0', model) FROM models WHERE region = 1") == "1c0");
  CHECK(
      here.own(
          R"(SELECT count(*) > 0 FROM fs_rules((SELECT fs_fit(body, team, '{"learner": "rules"}') FROM tickets)))") ==
      "1");
  CHECK(here.own("SELECT fs_fit(body, NULL) IS NULL FROM tickets") == "1");
  CHECK(contains(here.failure(R"(SELECT fs_fit(body, team, '{"cots": 1}') FROM tickets)"), "cots"));
  CHECK(contains(here.failure("SELECT fs_predict('default', 'x')"), "ATTACH"));
  CHECK(contains(
      here.failure(
          "SELECT fs_predict(model, 'x'), fs_predict(substr(model, 1, 9000), 'x') FROM models"),
      "damaged"));
}

TEST_CASE("a temporary trigger labels rows as they are inserted, by the file now attached") {
  const Tickets here;
  here.ok("fstore sql s.db \"UPDATE labels SET category = 'new-' || category\"");
  here.ok("fstore train s.db --name only && fstore export s.db --model only -o other.db");
  CHECK(here.own(R"(ATTACH 'model.db' AS m; CREATE TABLE inbox (body, team);
      CREATE TEMP TRIGGER route AFTER INSERT ON inbox BEGIN
        UPDATE inbox SET team = fs_predict('m.default', NEW.body) WHERE rowid = NEW.rowid; END;
      INSERT INTO inbox (body) SELECT body FROM tickets WHERE team = 'c1' AND split = 'train' LIMIT 1;
      DETACH m; ATTACH 'other.db' AS m; INSERT INTO inbox (body) SELECT body FROM inbox;
      SELECT group_concat(team) FROM inbox)") == "c1,new-c1");
}

TEST_CASE("a file with one model needs no --model") {
  const SyntheticStore here;
  here.ok("fstore train s.db --name only");
  for (const char* verb : {"predict s.db --split test --save", "eval s.db", "explain s.db ba",
                           "export s.db -o m.db", "predict m.db"})
    CHECK_MESSAGE(here.run(std::string("fstore ") + verb, "ba\n").status == 0, verb);
  here.ok("fstore train s.db --name second");
  CHECK(contains(here.refusal("eval s.db"), "only, second"));
}

TEST_CASE("a stored rule of abstention holds everywhere, and the best guess is still offered") {
  const Tickets here("--min-probability 0.9");
  CHECK(contains(here.ok("fstore predict s.db --split test").err, "needs a probability of 0.900"));
  std::size_t answered = 0;
  for (const JsonRow& row : here.rows("predict s.db --split test")) {
    const bool is_sure = row.at("guess_probability").number >= 0.9;
    CHECK(row.at("labels").items.size() == (is_sure ? 1 : 0));
    CHECK(row.at("guess").text.starts_with("c"));
    answered += is_sure ? 1 : 0;
  }
  CHECK((answered > 0 && answered < 150));
  for (const char* query :
       {"SELECT count(fs_predict('default', text)) FROM documents WHERE split = 'test'",
        "SELECT sum(assigned) FROM documents, fs_classify('default', documents.text) WHERE split = "
        "'test'",
        "SELECT sum(assigned) FROM predictions", "SELECT sum(tp + fp) FROM category_metrics"})
    CHECK_MESSAGE(here.ask(query) == std::to_string(answered), query);
  CHECK(here.ask("SELECT round(fs_threshold('default', 'c0'), 6)") == "0.9");
  for (const JsonRow& row : here.rows("predict s.db --split test --min-probability 0"))
    CHECK(row.at("labels").items.size() == 1);
  here.ok("fstore verify s.db");
}

TEST_CASE("a damaged blob is refused or works, even with a checksum that matches") {
  const std::vector<Text> texts{
      {"", "wheat rose"}, {"", "oil fell"}, {"", "corn and wheat"}, {"", "crude oil"}};
  const std::vector<std::vector<std::string>> labels{{"grain"}, {"oil"}, {"grain"}, {"oil"}};
  Random random(1);
  for (const char* learner : {"svm", "knn", "bayes", "rules"}) {
    const std::string sound = to_bytes(
        *fit(texts, Labels::of(labels), parse_options<FitOptions>({{"learner", learner}})));
    CHECK(to_bytes(*model_from_bytes(sound)) == sound);
    std::size_t refused = 0;
    for (int round = 0; round < 500; ++round) {
      std::string bytes = sound;
      bytes[random.below(bytes.size() - 8)] ^= static_cast<char>(1 + random.below(255));
      CHECK_THROWS_AS(model_from_bytes(bytes), Error);
      const std::uint64_t hash = hash_bytes(std::string_view(bytes).substr(0, bytes.size() - 8));
      bytes.replace(bytes.size() - 8, 8, reinterpret_cast<const char*>(&hash), 8);
      try {
        const std::shared_ptr<Model> model = model_from_bytes(bytes);
        predict(*model, texts, {.precision = 0.5});
        Vectorizer vectorizer(model->vocabulary());
        Explanation(*model, vectorizer, texts[0]).summary({}, 0);
      } catch (const Error&) {
        ++refused;
      }
    }
    CHECK(refused > 100);
  }
}
