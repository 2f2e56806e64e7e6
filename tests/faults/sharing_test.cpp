#include <doctest/doctest.h>

#include <utility>

#include "api/sql.h"
#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

struct Shared : Workspace {
  Shared() {
    write("more.csv", synthetic_csv({.documents = 2000, .seed = 2}));
    ok("fstore ingest s.db - && fstore train s.db", synthetic_csv({.documents = 40}));
  }

  /// Runs the line while an ingest is under way; the line may let that end with `exec 3>&-`.
  Outcome during_ingest(const std::string& line) const {
    return ok(
        "mkfifo in; fstore ingest s.db - --prefix n <in >/dev/null 2>&1 & writer=$!\n"
        "exec 3>in; cat more.csv >&3\n" +
        line + "\nexec 3>&-; wait $writer; rm in");
  }

  /// Runs the line while the sqlite3 shell is inside a transaction that began with `sql`.
  Outcome during_sql(const std::string& sql, const std::string& line) const {
    return run("coproc command sqlite3 s.db; echo \"" + sql +
               "; SELECT 1;\" >&${COPROC[1]}; read -r <&${COPROC[0]}\n" + line +
               "\nstatus=$?; echo .quit >&${COPROC[1]}; wait; exit $status");
  }

  /// Root is bound by permissions only without the capability that overrides them.
  Outcome without_writing(const std::string& line) const {
    write("line", "touch probe 2>/dev/null && exit 99\n" + line);
    return run(
        "chmod a-w . s.db; as_user=; ((EUID)) || as_user='setpriv --bounding-set=-dac_override "
        "--inh-caps=-dac_override'\n"
        "$as_user bash line; status=$?; chmod u+w . s.db; exit $status");
  }
};

const std::string slow_read = "BEGIN; CREATE TEMP TABLE t AS SELECT * FROM labels";
const std::string count = "fstore sql s.db 'SELECT count(*) AS n FROM documents' --csv";

}  // namespace

TEST_CASE("readers see the old state during a write, and the store is one file afterwards") {
  const Shared here;
  const Outcome outcome =
      here.during_ingest(count +
                         "; command sqlite3 s.db 'SELECT count(*) FROM documents'; echo ba | "
                         "fstore predict s.db --wait 0 | wc -l");
  CHECK(outcome.out == "n\n40\n40\n2\n");
  CHECK(here.ok("ls s.db*; " + count).out == "s.db\nn\n2040\n");
  CHECK(here.plain_sql("s.db", "PRAGMA journal_mode") == "delete");
}

TEST_CASE("a second writer says who to wait for, or goes ahead when that ends") {
  const Shared here;
  const Outcome refused = here.during_ingest("echo -n $writer; fstore train s.db --wait 0");
  CHECK_MESSAGE(contains(refused.err, "in use by process " + refused.out + " (fstore ingest s.db"),
                refused.err);
  const Outcome waited =
      here.during_ingest("fstore train s.db --wait 600 3>&- & exec 3>&-; wait $!");
  CHECK(contains(waited.out, "micro_f1"));
  CHECK(here.plain_sql("s.db", "SELECT documents FROM models") == "1530");
}

TEST_CASE("a reader takes in waiting edits even while others hold the store") {
  for (const char* holder :
       {"BEGIN; CREATE TEMP TABLE t AS SELECT * FROM labels", "BEGIN IMMEDIATE"}) {
    const Shared here;
    here.plain_sql("s.db", "INSERT INTO documents (text) VALUES ('zebra')");
    const Outcome outcome = here.during_sql(
        holder, "fstore sql s.db \"SELECT stem FROM stems WHERE stem = 'zebra'\" --csv");
    CHECK_MESSAGE(outcome.out == "stem\nzebra\n", outcome.err);
    CHECK(contains(here.during_sql(holder, "fstore sql s.db 'DELETE FROM labels' --wait 0").err,
                   "(sqlite3 s.db)"));
  }
}

TEST_CASE("a read-only store in a read-only folder is queried and predicted from, edits and all") {
  const Shared here;
  here.during_ingest(":");
  for (const char* edit : {"", "UPDATE documents SET text = 'zebra' WHERE id = 1"}) {
    here.plain_sql("s.db", edit);
    const std::string before = read_file(here.path("s.db"));
    const std::string reading =
        "fstore info s.db && fstore top s.db && fstore eval s.db && fstore check s.db && echo ba | "
        "fstore predict s.db";
    const Outcome outcome = here.without_writing(reading);
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(contains(here.without_writing("fstore train s.db").err, "cannot be written"));
    CHECK(read_file(here.path("s.db")) == before);
    CHECK(here.ok(reading).out == outcome.out);
  }
}

TEST_CASE("a writer that waits for a slow reader lets other readers in") {
  const Shared here;
  const Outcome outcome = here.during_sql(slow_read, R"sh(
fstore sql s.db 'DELETE FROM documents WHERE id = 1' --wait 600 --threads 1 & writer=$!
until [[ -e s.db-journal && $(cut -d' ' -f3 /proc/$writer/stat) == S ]]; do
  kill -0 $writer || exit; sleep 0.01
done
)sh" + count);
  CHECK_MESSAGE(outcome.out == "n\n40\n", outcome.err);
  CHECK(here.ok(count).out == "n\n39\n");
}

TEST_CASE("with another program attached, the one file holds a finished command's work") {
  const Shared here;
  const Outcome outcome = here.during_ingest(R"sh(
coproc command sqlite3 s.db 3>&-
echo 'SELECT count(*) FROM documents;' >&${COPROC[1]}; read -r <&${COPROC[0]}
exec 3>&-; wait $writer || exit; ls s.db*; cp s.db copy.db
echo .quit >&${COPROC[1]}; wait $COPROC_PID; rm in; exit 0)sh");
  CHECK(outcome.out == "s.db\n");
  CHECK(here.plain_sql("copy.db", "SELECT count(*) FROM documents") == "2040");
  CHECK(here.without_writing(count).out == "n\n2040\n");
}

TEST_CASE(
    "a writer succeeds only if the file itself has changed, and remove only if no byte stays") {
  for (const std::string mode : {"DELETE", "WAL"}) {
    CAPTURE(mode);
    const Shared here;
    here.ok("fstore ingest s.db -", "id,text,label\nx,a zebra,c0\ny,an okapi,c0\n");
    const std::string in_mode = "PRAGMA journal_mode = " + mode;
    const auto has = [&](const char* word) { return contains(read_file(here.path("s.db")), word); };

    here.plain_sql("s.db", in_mode);
    const Outcome idle = here.during_sql("CREATE TEMP TABLE t AS SELECT * FROM labels",
                                         "fstore remove s.db x && ! grep -a zebra s.db*");
    CHECK_MESSAGE(idle.status == 0, idle.err);
    CHECK(!has("zebra"));

    for (const char* line :
         {"fstore remove s.db y --wait 0",
          "fstore sql s.db 'DELETE FROM labels WHERE document_id = 1' --wait 0"}) {
      here.plain_sql("s.db", in_mode);
      const Outcome held = here.during_sql(slow_read, line);
      CHECK(held.status == 1);
      CHECK_MESSAGE(contains(held.err, mode == "WAL" ? "s.db-wal" : "in use by"), held.err);
    }
    here.ok("fstore check s.db --rebuild");
    CHECK(has("okapi") == (mode == "DELETE"));
    CHECK(here.ok("ls s.db*").out == "s.db\n");
  }
}

TEST_CASE("cancelling stops an endless statement, and a wait for a lock") {
  const Shared here;
  bool cancels = false;
  const Monitor monitor{.cancelled = [&] { return std::exchange(cancels, false); }};
  const auto endless = [&] {
    Store store(here.path("s.db"), {});
    Table rows;
    cancels = true;
    run_sql(store,
            "DELETE FROM labels; "
            "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i FROM n) SELECT max(i) FROM n",
            {}, rows);
  };
  CHECK_THROWS_AS(run_monitored(monitor, endless), Cancelled);
  CHECK(here.plain_sql("s.db", "SELECT count(*) FROM labels") == "40");

  const Store writer(here.path("s.db"), {Access::write});
  const auto waiting = [&] {
    Store store(here.path("s.db"), {.wait_seconds = 100'000});
    cancels = true;
    store.start_writing();
  };
  CHECK_THROWS_AS(run_monitored(monitor, waiting), Cancelled);
}
