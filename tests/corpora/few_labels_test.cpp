#include <doctest/doctest.h>

#include "support/command.h"
#include "support/encoders.h"

using namespace fstore::testing;

TEST_CASE("with 150 labels of banking77, an encoder gets over 70% of the test texts right" *
          needs_whole_corpora() * needs_encoder("all-MiniLM-L6-v2") *
          needs_encoder("intfloat/e5-small-v2")) {
  const Workspace here;
  here.ok("fstore ingest s.db " + shell_word(source_path("../shared/data/banking77.tar.xz")));
  here.write("names.json",
             here.plain_sql("s.db", "SELECT json_group_array(DISTINCT category) FROM labels"));
  here.plain_sql("s.db", R"(
      UPDATE documents SET split = 'unlabelled' WHERE split = 'train' AND id NOT IN (
        SELECT id FROM documents WHERE split = 'train' ORDER BY text_hash LIMIT 150);
      DELETE FROM labels WHERE document_id IN (SELECT id FROM documents WHERE split = 'unlabelled'))");
  const Outcome trained =
      here.ok("fstore train s.db --encoder english --categories names.json --json");
  CHECK(contains(trained.err, "all-MiniLM-L6-v2"));
  CHECK(trained.rows().at(0).at("accuracy").number > 0.7);
}
