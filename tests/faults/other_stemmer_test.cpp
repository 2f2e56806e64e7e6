#include <doctest/doctest.h>

#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

const std::string topics = shell_word(source_path("tests/fixtures/topics.csv"));

/// Runs a line as if Snowball had been upgraded.
Outcome upgraded(const Workspace& here, const std::string& line) {
  return here.run("export ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" +
                      shell_word(build_path("tests/libother_stemmer.so")) + "\n" + line,
                  "university\n");
}

void check_the_way_out(const Workspace& here) {
  for (const std::string& line :
       std::vector<std::string>{"predict multi.db", "predict exported.db", "train multi.db",
                                "top multi.db", "ingest multi.db --prefix again " + topics,
                                "sql multi.db \"SELECT fs_predict('default', 'university')\"",
                                "sql multi.db \"SELECT * FROM fs_terms('university')\""}) {
    const Outcome refused = upgraded(here, "fstore " + line);
    CHECK_MESSAGE(refused.status == 1, line);
    CHECK_MESSAGE(contains(refused.err, "fstore check DB --rebuild"), refused.err);
  }
  CHECK(contains(upgraded(here, "fstore check multi.db").out, "Snowball"));

  const Outcome rebuilt = upgraded(here, "fstore check multi.db --rebuild");
  CHECK(rebuilt.status == 1);
  CHECK(contains(rebuilt.out, "model 'default'"));
  CHECK(here.plain_sql("multi.db",
                       "SELECT term FROM features WHERE term IN ('univers', 'universiti')") ==
        "universiti");
  CHECK(here.plain_sql("multi.db", "SELECT stale FROM runs WHERE kind = 'model'") == "1");
  CHECK(upgraded(here, "fstore predict multi.db").status == 1);

  const Outcome mended = upgraded(here, "fstore train multi.db && fstore verify multi.db");
  CHECK_MESSAGE(mended.status == 0, mended.out, mended.err);
  CHECK(contains(upgraded(here, "fstore predict multi.db").out, "billing"));
  CHECK(here.run("fstore predict multi.db", "university").status == 1);
}

}  // namespace

TEST_CASE("another stemmer is refused until the store is rebuilt and the model trained again") {
  const Workspace here;
  here.ok("fstore ingest multi.db " + topics +
          " && fstore select multi.db all --limit 500 && fstore train multi.db"
          " && fstore export multi.db --format model --allow-rare-terms -o exported.db");
  check_the_way_out(here);
}

TEST_CASE("another stemmer is refused in format 1 too") {
  const Workspace here;
  here.ok("tar --extract --no-same-owner --file " +
          shell_word(source_path("tests/fixtures/format-1.tar.xz")));
  here.ok("fstore select multi.db best --limit 500");
  check_the_way_out(here);
}

TEST_CASE("another stemmer does not matter to an analysis that has none") {
  const Workspace here;
  here.ok("fstore ingest s.db --stemmer none " + topics + " && fstore train s.db");
  CHECK(upgraded(here, "fstore predict s.db && fstore check s.db").status == 0);
}
