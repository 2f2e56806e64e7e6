// The SQL functions answer from the store as it is now, whatever the connection has done before.

#include <doctest/doctest.h>

#include "base/json.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

const std::string vocabulary = "SELECT count(*) AS n FROM fs_vocabulary;\n";
const std::string scores = "SELECT sum(score * rank) FROM fs_classify('default', 'refund');\n";

struct Sample : Workspace {
  Sample() {
    ingest_sample(*this);
    ok("fstore train s.db");
  }

  /// The first value of the script's last result.
  std::string command(const std::string& script) const {
    return rows("sql s.db " + shell_word(script)).at(0).begin()->second.text;
  }
};

}  // namespace

TEST_CASE("what was counted before ROLLBACK TO is forgotten") {
  const std::string undone =
      "SAVEPOINT a; DELETE FROM documents WHERE id < 200;" + vocabulary + "ROLLBACK TO a;";
  const std::string kept = "DELETE FROM documents WHERE id = 240;" + vocabulary;
  const std::string expected = Sample().command(kept);
  CHECK(Sample().command(undone + kept) == expected);
  CHECK(Sample().sql("s.db", undone + kept).ends_with("\n" + expected));
}

TEST_CASE("neither documents nor models are remembered across .restore") {
  const Sample here;
  // The same commands, so the same ids and the same number of revisions.
  here.ok("head -n 150 " + shell_word(source_path("tools/sample/support.csv")) +
          " | fstore ingest other.db - && fstore train other.db");
  here.ok("tar --extract --no-same-owner --file " +
          shell_word(source_path("tests/fixtures/format-1.tar.xz")));
  const std::string asked = vocabulary + scores;
  for (const auto& [first, second] :
       StringMap{{"s.db", "other.db"}, {"single.db", "multi.db"}, {"other.db", "single.db"}}) {
    here.ok("cp " + first + " work.db");
    CHECK(here.sql("work.db", fmt::format("{0}.restore {1}\n{0}", asked, second)) ==
          here.sql(first, asked) + "\n" + here.sql(second, asked));
  }
}

TEST_CASE("a TEMP table with the name of one of the store's changes no answer") {
  const Sample here;
  const std::string hiding =
      here.plain_sql("s.db",
                     "SELECT 'CREATE TEMP TABLE ' || upper(name) || ' (mine);' FROM sqlite_schema "
                     "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'");
  const std::string asked =
      vocabulary + scores +
      "SELECT sum(a) FROM fs_contingency; SELECT * FROM fs_kwic('refund');"
      "SELECT fs_wording('charg'); SELECT count(*) FROM fs_vectors('default');";
  CHECK(here.sql("s.db", hiding + asked) == here.sql("s.db", asked));

  // The user's own statements see the TEMP tables, while the command takes in an edit.
  CHECK(here.command(hiding + "UPDATE main.documents SET text = 'zebra' WHERE id = 1;"
                              "DELETE FROM main.labels WHERE document_id = 2;"
                              "SELECT count(*) FROM labels") == "0");
  CHECK(here.plain_sql("s.db", "SELECT count(*) FROM stems WHERE stem = 'zebra'") == "1");
  CHECK(here.run("fstore check s.db").status == 0);
}

TEST_CASE("a document that is displaced through the user's unique index is noticed") {
  for (const char* displacing :
       {"INSERT OR REPLACE INTO documents (ticket, split, text) VALUES (7, 'other', 'zebra')",
        "UPDATE OR REPLACE documents SET ticket = 7 WHERE id = 1"}) {
    const Sample here;
    here.plain_sql("s.db",
                   "ALTER TABLE documents ADD COLUMN ticket;"
                   "UPDATE documents SET ticket = 7 WHERE id = "
                   "  (SELECT max(id) FROM documents WHERE split = 'train');"
                   "create unique index by_ticket ON documents (ticket)");
    const std::string counts = here.sql("s.db", fmt::format("{0}{1};{0}", vocabulary, displacing));
    CHECK(split(counts, "\n").at(0) != split(counts, "\n").at(1));
    CHECK(here.command("SELECT stale FROM runs WHERE kind = 'model'") == "1");
    const Outcome checked = here.run("fstore check s.db");
    CHECK_MESSAGE(checked.status == 0, checked.out);
  }
}

TEST_CASE("OR gives the same rows when an argument is NULL") {
  const Sample here;
  const std::string condition = " WHERE term = 'refund' OR length = 2";
  const std::string expected =
      here.sql("s.db", "SELECT count(*) FROM fs_vocabulary WHERE +term = 'refund' OR +length = 2");
  CHECK(expected != "0");
  for (const std::string from :
       {"fs_vocabulary(NULL)", "fs_vocabulary('default', NULL)", "fs_vocabulary(:unbound)",
        "fs_vocabulary('default')", "(SELECT NULL AS name) CROSS JOIN fs_vocabulary(name)"}) {
    CHECK(here.sql("s.db", fmt::format("SELECT count(*) FROM {}{}", from, condition)) == expected);
  }
}
