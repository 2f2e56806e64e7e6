#include <doctest/doctest.h>

#include <set>

#include "api/audit/batch.h"
#include "api/catalog.h"
#include "api/train.h"
#include "model/learning_curve.h"
#include "model/too_little_data.h"
#include "support/command.h"

using namespace fstore::testing;

namespace {

/// The sample in s.db, with labels for every fourth document. The table `truth` has them all.
struct Rounds : Workspace {
  explicit Rounds(const std::string& pool_split = "") {
    ingest_sample(*this);
    ok("mv s.db all.db");
    const std::string rows =
        "SELECT key AS id, text, iif(id % 4 = 0, category, '') AS label, iif(id % 4 = 0, '', '" +
        pool_split + "') AS split FROM documents JOIN labels ON id = document_id";
    ok("sqlite3 -csv -header all.db " + shell_word(rows) +
       " >first.csv && fstore ingest s.db first.csv");
    ask("ATTACH 'all.db' AS whole; CREATE TABLE truth AS SELECT key, category FROM whole.documents "
        "JOIN whole.labels ON id = document_id");
  }

  std::string ask(const std::string& query) const { return plain_sql("s.db", query); }
  JsonRow label(const std::string& sheet) const { return rows("label s.db -", sheet).at(0); }

  std::string labels_of(const std::string& key) const {
    return ask(
        "SELECT group_concat(category) FROM labels JOIN documents ON id = document_id WHERE key = "
        "'" +
        key + "'");
  }

  /// Asks for a batch, and writes its true labels to answers.csv.
  std::vector<JsonRow> answer_batch(int size) const {
    auto batch = rows(fmt::format("audit s.db --kind next --limit {}", size));
    write("answers.csv",
          ask(fmt::format("SELECT 'id,label' UNION ALL SELECT key || ',' || category FROM audit "
                          "JOIN truth USING (key) WHERE rank <= {}",
                          size)));
    return batch;
  }
};

/// A store of a few documents with the given keys, whose texts are "text number 1" and so on.
struct Keyed : Workspace {
  explicit Keyed(const std::vector<std::string>& keys) {
    std::string csv = "id,text,label\nx,one thing,yes\ny,another thing,no\n";
    for (std::size_t i = 0; i < keys.size(); ++i)
      csv += fmt::format("{},text number {},\n", keys[i], i + 1);
    ok("fstore ingest s.db -", csv);
  }

  std::string labelled() const {
    return plain_sql("s.db",
                     "SELECT group_concat(key || '=' || new_labels, ' ') FROM "
                     "(SELECT * FROM label_history ORDER BY document_id)");
  }
};

}  // namespace

TEST_CASE("only a batch's random fifth joins the test split, however its labels come back") {
  for (const std::string pool : {"", "pool"}) {
    const Rounds here(pool);
    std::set<std::string> seen;
    for (const char* command :
         {"fstore label s.db answers.csv", "fstore ingest s.db answers.csv --update"}) {
      const std::vector<JsonRow> batch = here.answer_batch(30);
      here.ok(command);
      std::vector<std::string> expected;
      std::size_t at_random = 0;
      for (const JsonRow& row : batch) {
        const bool is_random = row.at("finding").text == "random";
        at_random += is_random ? 1 : 0;
        CHECK(seen.insert(row.at("id").text).second);
        CHECK(row.at("label").text == "null");
        if (is_random) CHECK(row.at("suggested").text == "null");
        expected.push_back(
            fmt::format("('{}', '{}')", row.at("id").text, is_random ? "test" : "train"));
      }
      CHECK(at_random == 6);
      CHECK(here.ask(fmt::format("SELECT count(*) FROM documents WHERE (key, split) IN (VALUES {})",
                                 fstore::join(expected, ", "))) == "30");
    }
    CHECK(here.ask(
              "SELECT count(*) FROM label_history WHERE (chosen = 'random') = (split = 'test')") ==
          "60");
    here.ok("fstore check s.db");
  }
}

TEST_CASE("the random share does not depend on the model, and no doubt is spent on its documents") {
  const Rounds here;
  const std::string sample =
      "SELECT group_concat(key) FROM (SELECT key FROM audit WHERE finding = 'random' ORDER BY "
      "rank)";
  CHECK(here.rows("audit s.db --kind next --limit all").size() == 180);
  const std::string before = here.ask(sample);
  here.ask(
      "INSERT INTO labels SELECT document_id, category FROM audit JOIN truth USING (key) "
      "WHERE finding = 'unsure' AND rank <= 90");
  here.ok("fstore audit s.db --kind next");
  CHECK(here.ask(sample) == before);
  CHECK(here.ask("SELECT DISTINCT split FROM label_history") == "train");
}

TEST_CASE("a batch leaves out what a file put in test, and copies of test texts") {
  const Workspace here;
  ingest_sample(here);
  here.ok("fstore ingest s.db - --label none",
          "id,split,text\nfree,,A parrot ate it\nheld,test,A zebra ate it\ncopy,,a zebra ate it!\n"
          "other,spare,A quokka ate it\n");
  here.plain_sql(
      "s.db",
      "INSERT INTO documents (text) SELECT upper(text) FROM documents WHERE split = 'test'");
  std::set<std::string> ids;
  for (const JsonRow& row : here.rows("audit s.db --kind next --limit all"))
    ids.insert(row.at("id").text);
  CHECK(ids == std::set<std::string>{"free", "other"});
}

TEST_CASE("a first batch needs no labels") {
  const Rounds here;
  here.ask("DELETE FROM labels");
  CHECK(here.answer_batch(20).size() == 20);
  const JsonRow counts = here.rows("label s.db answers.csv").at(0);
  CHECK(counts.at("train").number == 16);
  CHECK(counts.at("test").number == 4);
}

TEST_CASE("a sheet comes back as a spreadsheet saves it, and only labels change") {
  const Rounds here;
  const std::string rest =
      "SELECT group_concat(json_array(key, title, text, meta, source, digest)) FROM documents";
  const std::string before = here.ask(rest);
  const std::string sheet =
      "\xEF\xBB\xBFID;Label;split;note\r\n1.0; BILLING "
      ";test;x\r\n2;;;\r\n;;;\r\n3;biling;;\r\n4;travel;;\r\n";
  const Outcome dry = here.ok("fstore label s.db - --dry-run", sheet);
  CHECK(here.labels_of("1").empty());
  CHECK(contains(dry.err, "'biling' looks like 'billing'"));
  CHECK(contains(dry.err, "'travel' (1)"));
  const JsonRow counts = here.label(sheet);
  CHECK(counts.at("labelled").number == 2);
  CHECK(counts.at("changed").number == 1);
  CHECK(counts.at("skipped").number == 1);
  CHECK(counts.at("new_categories").items.size() == 2);
  CHECK(here.labels_of("1") == "billing");
  CHECK((here.ask(rest) == before));
  CHECK(here.label(sheet).at("unchanged").number == 3);

  here.ok("fstore audit s.db --kind next --csv >batch.csv");
  CHECK(here.rows("label s.db batch.csv").at(0).at("skipped").number == 10);
  CHECK(contains(here.refusal("label s.db -", "id,label\n5,fault\n999,fault\n"),
                 ":3: no stored document has the id '999'"));
  CHECK(contains(here.refusal("label s.db -", "id,label\n5,fault\n6,fault\n5,account\n"),
                 "another label"));
  CHECK(contains(here.refusal("label s.db -", "id,verdict\n5,fault\n"), "--label"));
  CHECK(contains(here.refusal("label s.db -", "id,label\n5,d\xE9lai\n"), "--encoding"));
  CHECK(here.label("id,note,label\n5,d\xE9j\xE0 vu,fault\n").at("labelled").number == 1);
  here.write("bare.csv", "6,fault\n7,fault\n");
  CHECK(contains(here.refusal("label s.db bare.csv"), "--id"));
  CHECK(here.rows("label s.db bare.csv --id 1 --label 2").at(0).at("labelled").number == 2);
  CHECK(contains(here.refusal("label s.db"), "terminal"));
  CHECK(contains(here.refusal("label s.db batch.csv --undo"), "only one"));
}

TEST_CASE("ids that a spreadsheet has altered find their documents, or are refused") {
  const Keyed here({"007", "7", "0042", "1234567890123456789", "1234567890999999999",
                    "9876543210987654321", "3-1"});
  CHECK(contains(here.refusal("label s.db -", "id,label\n1.23457E+18,yes\n"), "rounded"));
  CHECK(
      contains(here.refusal("label s.db -", "id,text,label\n0042,text number 1,yes\n"), "sorted"));
  CHECK(contains(
      here.refusal("label s.db -", "id,text,label\n7,a cat,yes\nx,a dog,yes\ny,a cow,no\n"),
      "other texts"));
  here.ok("fstore label s.db -", "id;label\n42;yes\n9,87654E+18;no\n1234567890123450000;yes\n");
  here.ok("fstore label s.db -", "id,text,label\n7,text number 1,no\n01-Mar,text number 7,no\n");
  here.ok("fstore label s.db -", "document_id,id,label\n7,1.23457E+18,no\n");
  CHECK(here.labelled() ==
        "007=no 0042=yes 1234567890123456789=yes 1234567890999999999=no 9876543210987654321=no "
        "3-1=no");
}

TEST_CASE("a sheet labels a document with no key, and passes over a removed one") {
  const Keyed here({"a", "b"});
  here.plain_sql("s.db", "INSERT INTO documents (text) VALUES ('it has no key')");
  here.ok("fstore label s.db -", "id,label\na,Zanzibar\n");
  here.ok("fstore remove s.db a");
  CHECK_FALSE(contains(fstore::read_file(here.path("s.db")), "Zanzibar"));
  const JsonRow counts = here.rows("label s.db -", "document_id,id,label\n3,a,no\n5,,yes\n").at(0);
  CHECK(counts.at("labelled").number == 1);
  CHECK(counts.at("skipped").number == 1);
  CHECK(here.plain_sql("s.db", "SELECT document_id, new_labels FROM label_history") == "5|yes");
}

TEST_CASE("the history holds every way of changing a label, and undo walks back through it") {
  const Rounds here;
  const std::string state =
      "SELECT group_concat(json_array(document_id, labels)) FROM packed_labels";
  std::vector<std::string> states{here.ask(state)};
  CHECK(contains(here.refusal("label s.db --undo"), "no change"));
  here.write("fix.csv", "id,label\n1,fault|account\n");
  for (const char* change :
       {"echo 'id,label\n1,billing' | fstore label s.db -", "fstore ingest s.db fix.csv --update",
        "fstore label s.db --rename fault=defect",
        "sqlite3 s.db 'PRAGMA trusted_schema = OFF; DELETE FROM labels WHERE document_id = 1; "
        "UPDATE documents SET no_category = 1 WHERE id = 1'"}) {
    here.ok(change);
    states.push_back(here.ask(state));
  }
  const std::string history =
      "SELECT step, origin, source, old_labels, new_labels FROM label_history WHERE key = '1' "
      "ORDER BY step NULLS LAST";
  CHECK(here.ask(history) ==
        "1|file|standard input||billing\n"
        "2|ingest|fix.csv|billing|account|fault\n"
        "3|rename|fault=defect|account|fault|account|defect\n"
        "|sql||account|defect|[]");
  for (const char* origin : {"sql", "rename", "ingest", "file"}) {
    CHECK(here.rows("label s.db --undo").at(0).at("origin").text == origin);
    states.pop_back();
    CHECK((here.ask(state) == states.back()));
  }
  CHECK(here.ask("SELECT split FROM documents WHERE key = '1'") == "unlabelled");
  CHECK(here.ask("SELECT count(*), sum(undone) FROM label_history WHERE key = '1'") == "8|4");
  CHECK(contains(here.refusal("label s.db --undo"), "no change"));
  here.ok("fstore check s.db");
}

TEST_CASE("the history follows a document to a new id, and ignores edits that change nothing") {
  const Keyed here({"a"});
  here.plain_sql("s.db", "INSERT OR IGNORE INTO labels SELECT * FROM labels");
  here.ok("fstore check s.db");
  here.ok("fstore label s.db -", "id,label\na,yes\n");
  for (const char* keys : {"ON", "OFF"}) {
    here.plain_sql(
        "s.db",
        fmt::format("PRAGMA foreign_keys = {}; UPDATE documents SET id = id + 10 WHERE key = 'a';"
                    "INSERT OR REPLACE INTO labels SELECT * FROM labels",
                    keys));
    here.ok("fstore check s.db");
    CHECK(here.labelled() == "a=yes");
  }
}

TEST_CASE("undo makes a document of multi-label data unlabelled, not an example of no category") {
  const SyntheticStore here({.multi_label = true});
  here.ok("fstore ingest s.db - --label none --split train", "id,text\nnew,some words\n");
  const std::string state = "SELECT split, no_category FROM documents WHERE key = 'new'";
  here.ok("fstore label s.db -", "id,label\nnew,c0|c1\n");
  CHECK(here.ask(state) == "train|0");
  here.ok("fstore label s.db --undo");
  CHECK(here.ask(state) == "unlabelled|0");
  here.ok("fstore label s.db -", "id,label\n1,c0\nnew,[]\n");
  CHECK(here.ask(state) == "train|1");
}

TEST_CASE("a person's labels survive the original file, until it brings a new label") {
  const Keyed here({"a"});
  here.ok("fstore label s.db -", "id,label\na,yes\nx,no\n");
  here.ok("fstore ingest s.db - --update", "id,text,label\nx,one thing,yes\na,text number 1,\n");
  const Outcome respelt = here.ok("fstore ingest s.db - --update",
                                  "id,text,label,votes\nx,one thing,YES,1\na,text number 1,,2\n");
  CHECK(contains(respelt.err, "1 document kept labels"));
  CHECK(here.labelled() == "x=no a=yes");
  CHECK(contains(here.ok("fstore ingest s.db - --update", "id,label\na,no\n").err, "--undo"));
  here.ok("fstore label s.db --undo");
  CHECK(here.plain_sql("s.db", "SELECT labels FROM packed_labels WHERE document_id = 3") == "yes");
}

TEST_CASE("later files follow a rename, until it is undone or the name is used again") {
  const Keyed here({"a", "b"});
  int next = 0;
  const auto ingested_as = [&](const std::string& label) {
    here.ok("fstore ingest s.db -",
            fmt::format("id,text,label\nn{0},new text {0},{1}\n", ++next, label));
    return here.plain_sql("s.db", "SELECT category FROM labels ORDER BY document_id DESC LIMIT 1");
  };
  here.ok("fstore label s.db --rename YES=sure && fstore label s.db --rename sure=Aye");
  CHECK(ingested_as("Yes") == "Aye");
  here.ok("fstore label s.db -", "id,label\na,sure\n");
  here.ok("fstore label s.db --rename yes=aye && fstore label s.db --rename aye=aye");
  CHECK(here.plain_sql("s.db", "SELECT category, count(*) FROM labels GROUP BY 1") ==
        "aye|3\nno|1");
  here.ok("fstore label s.db --rename aye=no --rename no=aye");
  CHECK(here.plain_sql("s.db", "SELECT category, count(*) FROM labels GROUP BY 1") ==
        "aye|1\nno|3");
  CHECK(ingested_as("yes") == "no");
  CHECK(ingested_as("aye") == "aye");
  here.ok("fstore label s.db --rename yes=yes");
  CHECK(ingested_as("yes") == "yes");
  CHECK(here.rows("label s.db --rename yes=NO").at(0).at("merged").number == 1);
  here.ok("fstore label s.db --undo");
  CHECK(ingested_as("yes") == "yes");
  CHECK(contains(here.refusal("label s.db --rename yess=x"), "similar categories are: yes"));
  CHECK(contains(here.refusal("label s.db --rename yes="), "blank"));
  CHECK(contains(here.refusal("label s.db --rename yes"), "OLD=NEW"));
}

TEST_CASE("a model's listed categories choose the first batch, are not new, and follow a rename") {
  const Rounds here;
  here.ask("DELETE FROM labels");
  here.ok(
      R"(fstore train s.db --categories '{"account": "password", "billing": "invoice", "delivery": "parcel"}')");
  here.ok("fstore audit s.db --kind next");
  CHECK(here.ask("SELECT count(DISTINCT suggested) FROM audit") == "3");
  CHECK(here.label("id,label\n1,ACCOUNT\n").at("new_categories").items.empty());
  CHECK(here.labels_of("1") == "account");
  here.ok(
      "fstore label s.db --rename billing=account --rename delivery=post && fstore retrain s.db");
  CHECK(here.ask("SELECT category FROM model_categories ORDER BY 1") == "account\npost");
  here.write("listed.txt", "account\nBilling\ndelivery\n");
  here.ok("fstore train s.db --categories listed.txt");
  CHECK(here.ask("SELECT category FROM model_categories ORDER BY 1") == "account\npost");
}

TEST_CASE("a report does not count a renamed category as missed") {
  const Workspace here;
  ingest_sample(here);
  here.ok("fstore train s.db && fstore label s.db --rename fault=product");
  here.ok("fstore report s.db -o r.html");
  const std::string page = read_file(here.path("r.html"));
  CHECK(contains(page, "renamed since the model was trained"));
  CHECK(!contains(page, "no such category"));
}

TEST_CASE("compare and eval score a model from before a merge by the merged categories") {
  const SyntheticStore here({.documents = 400, .categories = 12});
  here.ask("UPDATE labels SET category = 'c1' WHERE category = 'c0' AND document_id % 3 = 0");
  const double before = here.rows("train s.db --name old").at(0).at("micro_f1").number;
  const double expected =
      std::stod(here.ask("SELECT avg(iif(p.category = 'c1', 'c0', p.category) = iif(l.category = "
                         "'c1', 'c0', l.category)) "
                         "FROM best_predictions AS p JOIN labels AS l USING (document_id)"));
  CHECK(expected > before);
  here.ok("fstore label s.db --rename c1=c0 --rename c2=c3 --rename c3=c2");
  const double after = here.rows("train s.db --name new").at(0).at("micro_f1").number;
  const JsonRow micro = here.rows("compare s.db old new").at(0);
  CHECK(micro.at("a").number == doctest::Approx(expected));
  CHECK(micro.at("b").number == doctest::Approx(after));
  CHECK(here.rows("eval s.db --model old").at(0).at("micro_f1").number ==
        doctest::Approx(expected));
  here.ok(
      "fstore check s.db && fstore label s.db --undo && fstore remove s.db --model new && fstore "
      "verify s.db");
}

TEST_CASE("train says that its test texts leave out the categories with one example") {
  const Workspace here;
  ingest_sample(here);
  CHECK(!contains(here.ok("fstore train s.db").err, "one example"));
  std::string rare = "text,label\n";
  for (int i = 0; i < 60; ++i) rare += fmt::format("a question about topic {0},rare{0}\n", i);
  here.ok("fstore ingest s.db -", rare);
  CHECK(contains(here.ok("fstore train s.db").err,
                 "the 60 categories with one example, which have 20% of the labels"));
}

TEST_CASE("a feature set's category follows a rename, in folds too, and follows its undoing") {
  const SyntheticStore here;
  here.ok("fstore select s.db one --category C1 --limit 3 && fstore train s.db --features one");
  const auto in_folds = [&] {
    return here.rows("eval s.db --folds 3").at(0).at("micro_f1").number;
  };
  const auto category = [&] {
    here.ok("fstore retrain s.db");
    return here.ask("SELECT options ->> 'category' FROM runs WHERE name = 'one'");
  };
  const double before = in_folds();
  here.ok("fstore label s.db --rename c1=c1x");
  CHECK(in_folds() == before);
  CHECK(category() == "c1x");
  here.ok("fstore verify s.db && fstore label s.db --undo");
  CHECK(category() == "c1");
}

TEST_CASE("renaming a category with no documents makes its model stale, and so does the undo") {
  const Rounds here;
  here.ask("DELETE FROM labels");
  here.ok(R"(fstore train s.db --categories '["account", "billing", "delivery"]')");
  const auto after = [&](const std::string& change) {
    here.ok(fmt::format("fstore label s.db {} && fstore retrain s.db", change));
    return here.ask("SELECT category FROM model_categories ORDER BY 1");
  };
  CHECK(after("--rename delivery=post") == "account\nbilling\npost");
  CHECK(after("--rename account=billing") == "billing\npost");
  CHECK(after("--undo") == "account\nbilling\npost");
  CHECK(after("--undo") == "account\nbilling\ndelivery");
}

TEST_CASE("a rename names what later files will not follow, and its undo what it cannot restore") {
  const Keyed here({"a"});
  const std::string said = here.ok("fstore label s.db --rename yes=no --rename no=never").err;
  CHECK(contains(said, "'no' will not be read as 'never'"));
  CHECK_FALSE(contains(said, "'yes'"));
  CHECK_FALSE(contains(here.ok("fstore label s.db --undo").err, "since the rename"));
  here.ok("fstore label s.db --rename yes=no");
  here.ok("fstore ingest s.db -", "id,text,label\nz,a third thing,yes\n");
  CHECK(contains(here.ok("fstore label s.db --undo").err, "as 'no' since the rename"));
}

TEST_CASE("document_id means the store's numbers, unless the keys came under that name") {
  const std::string sheet = "document_id,label\n3,yes\n";
  const Keyed here({"4", "3", "9"});
  CHECK(contains(here.refusal("ingest s.db - --update", sheet), "fstore label"));
  CHECK(contains(here.refusal("label s.db -", "document_id,label\n9,yes\n"), "document_id '9'"));
  here.ok("fstore remove s.db 9");
  CHECK(here.rows("label s.db -", sheet + "5,no\n").at(0).at("skipped").number == 1);
  CHECK(here.labelled() == "4=yes");

  here.ok("rm s.db && fstore ingest s.db -",
          "document_id,text,label\n3,one,\n2,two,no\n1,three,\n");
  here.ok("fstore label s.db -", sheet);
  CHECK(here.labelled() == "3=yes");
}

TEST_CASE("a row is matched however many copies its text has") {
  const Keyed here({});
  std::string csv = "id,text,label\n";
  for (int i = 0; i < 1100; ++i) csv += fmt::format("k{},thank you,\n", i);
  here.ok("fstore ingest s.db -", csv);
  here.ok("fstore label s.db -", "id,text,label\nk1099,thank you,yes\n");
  CHECK(here.labelled() == "k1099=yes");
}

TEST_CASE("only a batch says where its documents will go") {
  const Rounds here;
  CHECK_FALSE(contains(here.ok("fstore audit s.db").err, "will go"));
  CHECK(contains(here.ok("fstore audit s.db --kind next").err, "will go to train"));
}

TEST_CASE("a bounded batch scores only the start of the pool") {
  const Rounds here;
  fstore::Store store(here.path("s.db"), {});
  const fstore::AuditOptions options{.random_share = 0};
  fstore::Auditor auditor{store, options, 0};
  const fstore::Pool pool(auditor);
  std::set<std::int64_t> picked;
  for (const fstore::Pick& pick : pool.batch(&fstore::model_for(auditor), 5, {}, 5))
    picked.insert(pick.document_id);
  CHECK(picked == std::set(pool.scored_ids().begin(), pool.scored_ids().begin() + 5));
}

TEST_CASE("the learning curve leaves out sizes that are too small, and reports other failures") {
  const SyntheticStore here;
  fstore::Store store(here.path("s.db"), {});
  const auto training = store.session().training();
  fstore::Catalog catalog = fstore::stored_catalog(store);
  const auto curve = [&](const fstore::StringMap& options) {
    const auto run = fstore::parse_options<fstore::ModelRun>(options);
    return fstore::learning_curve(run.recipe, training, training, catalog, 2, 1, 0);
  };
  std::function<void()> on_a_part;
  catalog.feature_set = [&](const std::string& name, const auto& part) {
    if (part->rows() < training->rows()) on_a_part();
    return fstore::feature_set_block(store, name, part, false);
  };
  fstore::select_features(store, "some", {});
  on_a_part = [] { throw fstore::TooLittleData("no feature"); };
  CHECK(curve({{"features", "some"}}).size() == 1);
  on_a_part = [] { fstore::fail("the disk failed"); };
  CHECK_THROWS_WITH(curve({{"features", "some"}}), doctest::Contains("the disk failed"));
}

TEST_CASE("the learning curve ends at train's score, and says whether it still rises") {
  const SyntheticStore here({.documents = 800, .categories = 12});
  const double trained = here.rows("train s.db").at(0).at("micro_f1").number;
  const Outcome outcome = here.ok("fstore curve s.db --json");
  const std::vector<JsonRow> points = outcome.rows();
  REQUIRE(points.size() == 5);
  CHECK(points[4].at("documents").number == 600);
  CHECK(points[3].at("documents").number == doctest::Approx(300).epsilon(0.01));
  CHECK(points[4].at("micro_f1").number == trained);
  CHECK(points[4].at("micro_gain").number ==
        doctest::Approx(trained - points[3].at("micro_f1").number));
  CHECK(points[1].at("trend").text == "rising");
  CHECK(here.ok("fstore curve s.db --json --threads 1").out == outcome.out);
  CHECK(here.ask("SELECT count(*), max(stale) FROM learning_curve") == "5|0");

  here.ask(
      "UPDATE documents SET split = 'train', title = '', text = (SELECT 'all about ' || category "
      "|| ' n' || id FROM labels WHERE document_id = id)");
  CHECK(here.ask("SELECT min(stale) FROM learning_curve") == "1");
  const Outcome easy = here.ok("fstore curve s.db --points 2");
  CHECK(contains(easy.err, "held out"));
  CHECK(contains(easy.err, "will add little"));
}

TEST_CASE("a few test texts on which two fits agree do not make the curve flat") {
  const Workspace here;
  std::string csv = "text,label,split\n";
  for (int i = 0; i < 100; ++i) {
    csv += fmt::format("{0} number {1},{0},{2}\n", i % 2 == 0 ? "apple" : "pear", i,
                       i < 20 ? "test" : "train");
  }
  here.ok("fstore ingest s.db -", csv);
  const JsonRow last = here.rows("curve s.db --points 2").at(1);
  CHECK(last.at("micro_gain").number == 0);
  CHECK(last.at("micro_gain_high").number == doctest::Approx(0.1391).epsilon(0.001));
  CHECK(last.at("trend").text == "unclear");
}
