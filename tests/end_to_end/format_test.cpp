#include <doctest/doctest.h>

#include "base/json.h"
#include "store/schema.h"
#include "store/sql_text.h"
#include "store/store.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

std::string fixture(const std::string& name) {
  return shell_word(source_path("tests/fixtures/" + name));
}

/// What tests/fixtures/make-fixtures made with the release that wrote format 1.
struct Released : Workspace {
  Released() { ok("tar --extract --no-same-owner --file " + fixture("format-1.tar.xz")); }

  std::string format(const std::string& store) const {
    return plain_sql(store, "PRAGMA user_version");
  }

  /// `prefix` is a command that runs fstore.
  void predicts_as_before(const std::string& store, const std::string& model,
                          const std::string& prefix = "") const {
    CAPTURE(store);
    CAPTURE(model);
    const auto before = ok("cat " + store + "." + model + ".json").rows();
    const auto now = ok(prefix + " fstore predict " + store + ".db --json --model " + model + " <" +
                        fixture("texts.txt"))
                         .rows();
    REQUIRE(now.size() == before.size());
    for (std::size_t i = 0; i < now.size(); ++i) {
      CHECK(now[i].at("labels").text == before[i].at("labels").text);
      for (const char* column : {"scores", "probabilities"}) {
        const auto& expected = before[i].at(column).items;
        REQUIRE(now[i].at(column).items.size() == expected.size());
        for (std::size_t k = 0; k < expected.size(); ++k) {
          CHECK(now[i].at(column).items[k].number == doctest::Approx(expected[k].number));
        }
      }
    }
  }
};

/// Root may write anything unless it gives that up.
const std::string as_user =
    "$( ((EUID)) || echo setpriv --bounding-set=-dac_override --inh-caps=-dac_override)";

const std::string users_objects = R"(
    ALTER TABLE documents ADD COLUMN reviewer TEXT DEFAULT 'nobody';
    CREATE TABLE my_log (document_id REFERENCES documents ON DELETE CASCADE);
    INSERT INTO my_log VALUES (1);
    CREATE INDEX my_index ON documents (reviewer);
    CREATE VIEW my_view AS SELECT count(*) FROM occurrences;
    CREATE TRIGGER my_trigger AFTER UPDATE ON documents BEGIN INSERT INTO my_log VALUES (NEW.id); END;
)";

}  // namespace

TEST_CASE("a store of format 1 opens, predicts as it did, and takes new documents") {
  const Workspace here;
  here.ok("xz --decompress --stdout " + fixture("format-1.db.xz") + " >s.db");
  CHECK(here.rows("predict s.db", "I was charged twice on my invoice")[0]["labels"]
            .items.at(0)
            .text == "billing");
  // This analyses its texts again, and compares its stored predictions with today's.
  const Outcome checked = here.run("fstore check s.db");
  CHECK_MESSAGE(checked.status == 0, checked.out);
  here.ok("fstore ingest s.db - && fstore train s.db --features best && fstore check s.db",
          "text,label\nMy parcel is late,delivery\n");
}

TEST_CASE("every model of format 1 predicts as it did") {
  const Released here;
  for (const char* model : {"default", "bayes", "rocchio", "knn", "rules", "chosen", "chars"}) {
    here.predicts_as_before("single", model);
  }
  here.predicts_as_before("multi", "default");
  here.predicts_as_before("exported", "default");
  for (const std::string store : {"single.db", "multi.db", "exported.db"}) {
    CHECK(here.format(store) == "2");
    const Outcome checked = here.run("fstore check " + store);
    CHECK_MESSAGE(checked.status == 0, checked.out);
  }
}

TEST_CASE("format 1 is read from a read-only file or folder") {
  for (const std::string locked : {"*.db", "."}) {
    const Released here;
    here.ok("chmod a-w " + locked);
    here.predicts_as_before("multi", "default", as_user);
    here.predicts_as_before("exported", "default", as_user);
    CHECK(here.run(fmt::format("{0} fstore check single.db && {0} fstore info single.db", as_user))
              .status == 0);
    CHECK(contains(here.run(as_user + " fstore train single.db").err, "fstore: single.db: "));
    here.ok("chmod u+w " + locked);
    for (const char* store : {"single.db", "multi.db", "exported.db"}) {
      CHECK(here.format(store) == "1");
    }
  }
}

TEST_CASE("the extension reads format 1 as it reads the upgraded store, and writes nothing") {
  const Released here;
  const std::string predicting = R"(
      SELECT fs_predict('default', 'I was charged twice on my invoice');
      SELECT * FROM fs_classify('default', 'my parcel is late :(');
      SELECT * FROM fs_explain('default', 'my parcel is late');
      SELECT count(*) FROM fs_weights('default');)";
  const std::string counting = R"(
      SELECT * FROM fs_terms('C++ :(');
      SELECT fs_term('charged twice'), fs_wording('charg'), fs_category('BILLING');
      SELECT * FROM fs_occurrences('parcel');
      SELECT * FROM fs_kwic('parcel');
      SELECT count(*) FROM fs_vocabulary;
      SELECT sum(a) FROM fs_contingency;
      SELECT count(*) FROM fs_novelty;
      SELECT count(*) FROM fs_vectors('default');)";
  for (const std::string store : {"single.db", "multi.db", "exported.db"}) {
    const std::string script = store == "exported.db" ? predicting : predicting + counting;
    const std::string bytes = read_file(here.path(store));
    const std::string answers = here.sql(store, script);
    CHECK(answers.starts_with("billing\n"));
    CHECK((read_file(here.path(store)) == bytes));
    here.ok("fstore info " + store);
    CHECK(here.sql(store, script) == answers);
  }
}

TEST_CASE("an upgraded store has the schema of a new one") {
  const Released here;
  const Store store(here.path("single.db"), {});
  Connection& upgraded = store.db();
  FreshStore fresh;
  CHECK(objects_of(upgraded).size() == objects_of(fresh).size());
  for (const SchemaObject& object : objects_of(fresh)) {
    const std::string sql =
        upgraded.text("SELECT sql FROM sqlite_schema WHERE name = ?", object.name).value_or("");
    if (object.name != "documents" && object.name != "labels") {
      CHECK_MESSAGE(is_same_sql(sql, object.sql), sql, "\nshould be\n", object.sql);
    }
    const char* columns =
        "SELECT json_array(name, type, \"notnull\", dflt_value, pk) FROM pragma_table_xinfo(?) "
        "ORDER BY name";
    if (object.type != "table") continue;
    CHECK(join(upgraded.texts(columns, object.name), "\n") ==
          join(fresh.texts(columns, object.name), "\n"));
  }
}

TEST_CASE("an upgrade keeps every row, and what the user has added") {
  const Released here;
  here.plain_sql("single.db", users_objects);
  std::string everything = R"(
      SELECT name, sql FROM sqlite_schema WHERE name GLOB 'my_*' ORDER BY name;
      SELECT id, key, split, text, reviewer FROM documents;
      SELECT document_id, category FROM labels;
      SELECT * FROM my_log, my_view;
      SELECT model, split, micro_f1, stale FROM metrics;
      SELECT kind, name, stale FROM runs;)";
  for (const char* view : {"features", "predictions", "audit", "experiment_tables"}) {
    everything += "SELECT count(*) FROM " + std::string(view) + ";";
  }
  const std::string before = here.plain_sql("single.db", everything);
  const Outcome checked = here.run("fstore check single.db");
  CHECK_MESSAGE(checked.status == 0, checked.out);
  CHECK(here.format("single.db") == "2");
  CHECK(here.plain_sql("single.db", everything) == before);
}

TEST_CASE("an upgrade does not take a name from the user") {
  for (const char* own : {"TABLE store_format (mine)", "VIEW store_format AS SELECT 1"}) {
    const Released here;
    here.plain_sql("multi.db", "CREATE " + std::string(own));
    CHECK(contains(here.refusal("info multi.db"), "store_format already exists"));
  }
}

TEST_CASE("an upgrade takes in waiting edits, and those that a lost trigger hid") {
  for (const std::string first : {"", "DROP TRIGGER fstore_document_updated;"}) {
    const Released here;
    here.plain_sql("multi.db", first + "UPDATE documents SET text = 'zebra' WHERE id = 1");
    here.ok("fstore info multi.db");
    CHECK(here.plain_sql("multi.db", "SELECT count(*) FROM stems WHERE stem = 'zebra'") == "2");
  }
}

TEST_CASE("ingesting the source of a store of format 1 again changes nothing") {
  const Released here;
  const std::string state =
      "SELECT * FROM documents; SELECT * FROM labels; SELECT name, stale FROM runs";
  const std::string sample = shell_word(source_path("tools/sample/support.csv"));
  for (const auto& [store, source] :
       StringMap{{"single.db", sample},
                 {"multi.db", fixture("topics.csv") + " --language english --ngrams 3"}}) {
    here.ok("fstore info " + store);
    const std::string before = here.plain_sql(store, state);
    here.ok(fmt::format("fstore ingest {} {}", store, source));
    here.ok(fmt::format("fstore ingest {} {} --update", store, source));
    CHECK(here.plain_sql(store, state) == before);
  }
}

TEST_CASE("verify reproduces format 1, or says that an earlier version fitted the model") {
  const Released here;
  // No version gives these figures.
  here.plain_sql("multi.db", "UPDATE evaluations SET micro_f1 = 0.123");
  for (const std::string store : {"single.db", "multi.db"}) {
    const auto rows = here.run("fstore verify --json " + store).rows();
    CHECK(rows.size() >= 4);
    for (const JsonRow& row : rows) {
      const std::string& kind = row.at("kind").text;
      const bool may_differ = kind == "model" || kind == "experiment";
      const bool must_differ = kind == "model" && store == "multi.db";
      const bool differs = must_differ || (may_differ && row.at("status").text != "ok");
      CHECK_MESSAGE(row.at("status").text == std::string(differs ? "earlier version" : "ok"),
                    row.at("name").text, ": ", row.at("detail").text);
      if (differs && kind == "model") CHECK(contains(row.at("detail").text, "fstore 0.1.0"));
    }
    CHECK(here.format(store) == "1");
  }
}

TEST_CASE("an experiment of format 1 keeps its analysis") {
  const Released here;
  const std::string analyses = "SELECT id, name, settings FROM analyses";
  const std::string before = here.plain_sql("single.db", analyses);
  here.ok("fstore run single.db sizes && fstore run single.db " + fixture("sizes.toml"));
  CHECK(here.plain_sql("single.db", analyses) == before);
}

TEST_CASE("a store that is restored from a dump opens, in either format") {
  const Released here;
  for (const char* format : {"1", "2"}) {
    CHECK(here.format("multi.db") == format);
    here.ok("sqlite3 multi.db .dump >dump && rm multi.db && sqlite3 multi.db <dump");
    CHECK(here.sql("multi.db", "SELECT fs_predict('default', 'charged twice')") == "billing");
    here.predicts_as_before("multi", "default");
    CHECK(here.run("fstore check multi.db").status == 0);
  }
}

TEST_CASE("a view with another comment is not damage, and one with other SQL is") {
  const SyntheticStore here;
  const auto rewrite = [&](const std::string& from, const std::string& to) {
    const std::string sql =
        here.plain_sql("s.db", "SELECT sql FROM sqlite_schema WHERE name = 'occurrences'");
    REQUIRE(contains(sql, from));
    here.plain_sql("s.db", "DROP VIEW occurrences; " + replace_all(sql, from, to));
    return here.run("fstore check s.db").status + here.run("fstore verify s.db").status;
  };
  CHECK(rewrite("-- ", "/* it's */ -- Reworded: ") == 0);
  CHECK(rewrite("<=", "<") == 2);
}

TEST_CASE("a Turkish analysis folds terms and labels alike, and one of format 1 stays as it was") {
  const Released here;
  here.ok("fstore ingest s.db - --language turkish --stemmer none",
          "text,label\nİade,İADE\niade,iade\nKIRIK,KIRIK\nkırık,kırık\n");
  here.plain_sql("s.db", "UPDATE labels SET category = 'Kırık' WHERE document_id = 4");
  here.ok("fstore check s.db");
  CHECK(here.plain_sql("s.db", "SELECT stem FROM stems ORDER BY 1") == "iade\nkırık");
  CHECK(here.plain_sql("s.db", "SELECT DISTINCT category FROM labels ORDER BY 1") == "KIRIK\nİADE");

  here.ok("fstore analysis multi.db turkish --language turkish");
  CHECK(here.sql("multi.db", "SELECT term FROM fs_terms('KIRIK :(', 'turkish')") == "kirik");
}
