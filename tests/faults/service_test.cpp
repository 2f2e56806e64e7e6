#include <doctest/doctest.h>

#include "base/error.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

TEST_CASE("predict answers each line of a pipe, with the model that it started with") {
  for (const std::string format : {"", "--csv", "--json", "--jsonl"}) {
    CAPTURE(format);
    const Workspace here;
    ingest_sample(here);
    here.ok("fstore train s.db");
    // The limit on `read` only turns a hang into a failure.
    const Outcome outcome = here.run("coproc fstore predict s.db " + format + R"sh(
exec 3>&${COPROC[1]} 4<&${COPROC[0]} {COPROC[1]}>&-; service=$COPROC_PID
ask() {
  echo "$1" >&3
  while read -r -t 60 line <&4 || exit; echo "$line"; [[ $line != *$2* ]]; do :; done
}
ask 'My parcel has not arrived' delivery
fstore train s.db --learner bayes --wait 0 >/dev/null || exit
ask 'I was charged twice on my invoice' billing
fstore remove s.db --model default --wait 0 >/dev/null || exit
ask 'I cannot sign in to my account' account
exec 3>&-; cat <&4; wait $service)sh");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    if (format == "--json") CHECK(outcome.rows().size() == 3);
    if (format != "--jsonl") continue;
    CHECK(outcome.out == here.ok("fstore train s.db >/dev/null; fstore predict s.db --jsonl",
                                 "My parcel has not arrived\nI was charged twice on my invoice\n"
                                 "I cannot sign in to my account\n")
                             .out);
  }
}

TEST_CASE("a terminal gets no control character, and a pipe gets the exact text") {
  const Workspace here;
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  const std::string text = "a\x1b[2J b\xc2\x9b c\xe2\x80\xae d";
  here.ok("fstore ingest s.db -", "text,label\n" + text + ",x\n");
  for (const std::string command : {"sql s.db q.sql --csv", "sql s.db q.sql --json",
                                    "sql s.db q.sql --jsonl", "export s.db --format jsonl"}) {
    CAPTURE(command);
    here.write("q.sql", "SELECT text FROM documents");
    const std::string shown =
        here.ok(fmt::format("script -qec 'fstore {} 2>/dev/null' /dev/null", command)).out;
    CHECK_MESSAGE(contains(shown, R"(a\u001b[2J b\u009b c\u202e d)"), shown);
    CHECK(contains(here.ok("fstore " + command + " | cat").out, text.substr(2)));
  }
  CHECK(here.ok("fstore sql s.db q.sql --csv").out == "text\n" + text + "\n");
}

TEST_CASE("a misspelt parameter is refused before anything is changed or printed") {
  const SyntheticStore here;
  for (const std::string sql : {"SELECT :category", "SELECT :category; -- the end",
                                "DELETE FROM labels WHERE category IS NOT :category; SELECT 1"}) {
    const std::string arguments = fmt::format("sql s.db '{}' categroy=c1", sql);
    CHECK(contains(here.refusal(arguments), ":categroy"));
    CHECK(here.run("fstore " + arguments).out == "");
  }
  CHECK(here.ok("fstore sql s.db 'CREATE TABLE t AS SELECT :a AS a; SELECT a + :b AS n FROM t' "
                "a=1 b=2 --csv")
            .out == "n\n3\n");
}

TEST_CASE("every statement of a script sees what the edits before it lead to") {
  const std::string zebras = "SELECT document_id FROM occurrences WHERE term = 'zebra'";
  const std::pair<std::string, std::string> cases[] = {
      {"CREATE TABLE t AS " + zebras, "SELECT * FROM t"},
      {"CREATE TABLE t AS SELECT id FROM documents WHERE split = 'unlabelled'", "SELECT * FROM t"},
      {"INSERT INTO labels SELECT document_id, 'z' FROM (" + zebras + ")",
       "SELECT document_id FROM labels WHERE category = 'z'"},
      {"INSERT INTO labels SELECT last_insert_rowid(), 'z' FROM stems WHERE stem = 'zebra'",
       "SELECT document_id FROM labels WHERE category = 'z'"}};
  for (const auto& statements : cases) {
    CAPTURE(statements.first);
    const SyntheticStore here({.documents = 20});
    here.ok("fstore sql s.db -",
            "INSERT INTO documents (id, text) VALUES (777, 'zebra');" + statements.first);
    CHECK(here.plain_sql("s.db", statements.second) == "777");
  }
}
