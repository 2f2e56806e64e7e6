#include <doctest/doctest.h>
#include <fmt/format.h>

#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

struct Tunable : SyntheticStore {
  explicit Tunable(bool multi_label = true) : SyntheticStore({240, 4, multi_label}) {}

  std::string weights(const std::string& model) const {
    return sql("s.db", "SELECT category, term, field, weight FROM fs_weights('" + model + "')");
  }

  std::string search() const {
    return plain_sql("s.db", "SELECT search FROM runs WHERE name = 'tuned'");
  }
};

}  // namespace

TEST_CASE("a tuned model is the one that its recorded command trains") {
  const Tunable here;
  here.ok("fstore train s.db --tune --name tuned");
  const std::string tuned = here.weights("tuned");
  CHECK(here.plain_sql(
            "s.db", "SELECT json_array_length(search) > 8 FROM runs WHERE name = 'tuned'") == "1");
  const std::string command =
      here.plain_sql("s.db", "SELECT command FROM runs WHERE name = 'tuned'");
  CHECK_FALSE(contains(command, "--tune"));
  here.ok(replace_all(replace_all(command, " DB ", " s.db "), "--name tuned", "--name direct"));
  CHECK(here.weights("direct") == tuned);
}

TEST_CASE("the search sees neither the test split nor the number of threads") {
  const Tunable here(false);
  here.ok("fstore train s.db --tune --budget 6 --name tuned");
  const std::string search = here.search();
  here.plain_sql("s.db",
                 "UPDATE documents SET text = 'quite other words' WHERE split = 'test';"
                 "UPDATE labels SET category = 'c0' WHERE document_id % 4 = 0");
  here.ok("fstore train s.db --tune --budget 6 --name tuned --threads 1");
  CHECK(here.search() == search);
}

TEST_CASE("the budget bounds the candidates, and what the user sets is not searched") {
  const Tunable here;
  here.ok("fstore train s.db --tune --budget 3 --name tuned --blocks text:1 --cost 2");
  CHECK(here.plain_sql("s.db",
                       "SELECT json_array_length(search), options ->> 'blocks', options ->> 'cost' "
                       "FROM runs WHERE name = 'tuned'") == "3|text:1|2");
  CHECK(contains(here.refusal("train s.db --budget 3"), "without tuning"));
}

TEST_CASE("a fold is scored without the terms that only its own documents make common enough") {
  // Each document shares its one telling word with a single other, which no model could use.
  const Workspace here;
  std::string csv = "split,text,label\n";
  for (int i = 0; i < 400; ++i)
    csv += fmt::format("train,pair{} own{} the,c{}\n", i / 2, i, i / 2 % 2);
  here.write("d.csv", csv);
  here.ok("fstore ingest s.db d.csv");
  const auto validated = [&](const std::string& least) {
    here.ok("fstore train s.db --tune --budget 1 --blocks text:1 --min-documents " + least);
    return std::stod(
        here.plain_sql("s.db", "SELECT search ->> '$[0].micro_f1' FROM runs WHERE kind = 'model'"));
  };
  CHECK(validated("2") < 0.6);
  CHECK(validated("1") > 0.8);
}

TEST_CASE("each mark of a block picks the terms that it says") {
  const Workspace here;
  here.write("d.csv",
             "split,text,label\ntrain,Cats chase mice,1\ntrain,Cats chase mice,1\ntrain,Dogs "
             "nap,2\ntrain,Dogs nap,2\n");
  here.ok("fstore ingest s.db d.csv");
  const auto terms = [&](const std::string& block) {
    here.ok("fstore train s.db --blocks " + shell_word(block));
    return here.sql("s.db",
                    "SELECT group_concat(term, '/') FROM (SELECT DISTINCT term FROM "
                    "fs_weights('default') ORDER BY 1)");
  };
  CHECK(terms("text:1^1") == "cat/dog");
  CHECK(terms("text:2~2") == "cat chase/cat mice/chase mice/dog nap");
  CHECK(terms("default+unstemmed:text:2") == "cats chase/chase mice/dogs nap");
  CHECK(terms("default+chars:text:4^5") == "a t s _/c a t s/d o g s/o g s _");
  CHECK(contains(here.refusal("train s.db --blocks text:3~2"), "pairs"));
  CHECK(contains(here.refusal("train s.db --blocks body:1"), "title"));
}

TEST_CASE("a model with every kind of block and adjustment scores a text as it did when stored") {
  const Tunable here;
  here.ok(
      "fstore train s.db --second-stage --thresholds category --blocks "
      "'title,text:1^5 text:2~4=0.5 default+chars:title,text:3 title,text:2*'");
  CHECK(here.sql("s.db",
                 "SELECT count(*), sum(c.score = p.score) FROM predictions AS p JOIN documents AS "
                 "d ON d.id = p.document_id "
                 "JOIN fs_classify('default', d.text, d.title) AS c ON c.category = p.category") ==
        "240|240");
  CHECK(here.sql("s.db",
                 "SELECT max(abs(gap)) < 1e-5 FROM (SELECT sum(contribution) - score AS gap "
                 "FROM documents AS d, fs_explain('default', d.text, d.title) WHERE d.id < 20 "
                 "GROUP BY d.id, category)") == "1");
}

TEST_CASE("pairs weigh less where there are few training documents") {
  for (const auto& [documents, weight] :
       {std::pair{200U, "0.3"}, {2400U, "0.56"}, {8000U, "0.85"}}) {
    const SyntheticStore here({.documents = documents});
    here.ok("fstore train s.db --learner rocchio");
    CHECK(here.ask("SELECT options ->> 'blocks' FROM runs WHERE kind = 'model'") ==
          fmt::format("title,text:1 title,text:2={} title:1=0.5", weight));
  }
}

TEST_CASE("a small category is known by its name") {
  const Workspace here;
  here.write("d.csv", synthetic_csv() + "x,train,,baba dodo,palladium\n");
  here.ok(
      "fstore ingest s.db d.csv && fstore train s.db && fstore train s.db --name plain "
      "--name-examples 0");
  CHECK(here.sql("s.db",
                 "SELECT fs_predict('default', 'Palladium'), fs_predict('plain', "
                 "'Palladium') IS 'palladium'") == "palladium|0");
}

TEST_CASE("a Chinese text is known by a character that it shares with a training word") {
  const Workspace here;
  here.write(
      "d.csv",
      "split,text,label\ntrain,足球比赛,1\ntrain,篮球比赛,1\ntrain,股票上涨,2\ntrain,股票下跌,2\n");
  here.ok("fstore ingest s.db d.csv && fstore train s.db");
  CHECK(here.sql("s.db", "SELECT fs_predict('default', '网球'), fs_predict('default', '股东')") ==
        "1|2");
}
