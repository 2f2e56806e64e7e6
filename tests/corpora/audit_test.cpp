#include <doctest/doctest.h>

#include <set>

#include "base/random.h"
#include "base/strings.h"
#include "support/command.h"
#include "support/needs.h"

using namespace fstore;
using namespace fstore::testing;

TEST_CASE("nine in ten labels changed at random in banking77 are among as many top suspects" *
          needs_whole_corpora()) {
  const Workspace here;
  here.ok("fstore ingest b.db " + shell_word(corpus_path("banking77")));
  const std::string listed =
      here.plain_sql("b.db", "SELECT id FROM documents WHERE split = 'train'");
  std::vector<std::string_view> ids = split(listed, "\n");
  Random random(2027);
  random.shuffle(ids);
  ids.resize(ids.size() / 20);
  REQUIRE(ids.size() == 500);

  std::string script = "CREATE TEMP TABLE names AS SELECT DISTINCT category FROM labels;";
  for (const std::string_view id : ids) {
    script +=
        "UPDATE labels SET category = (SELECT category FROM names WHERE category <> "
        "labels.category ORDER BY 1 LIMIT 1 OFFSET " +
        std::to_string(random.below(76)) + ") WHERE document_id = " + std::string(id) + ";";
  }
  here.ok("fstore sql b.db -", script);

  const std::set<std::string_view> changed(ids.begin(), ids.end());
  std::size_t found = 0;
  for (const JsonRow& row : here.rows("audit b.db --kind labels --limit 500"))
    found += changed.contains(row.at("document_id").text);
  MESSAGE(found, " of 500 found");
  CHECK(found >= 450);
}
