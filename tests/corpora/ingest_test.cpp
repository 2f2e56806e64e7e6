#include <doctest/doctest.h>

#include "support/command.h"
#include "support/needs.h"

using namespace fstore::testing;

TEST_CASE("each public archive ingests as distributed, with its published counts" *
          needs_whole_corpora()) {
  struct Published {
    std::string name;
    std::string options;
    std::string counts;  // documents, those in a given train split and test split
  };
  for (const Published& set : std::vector<Published>{
           {"reuters21578", "", "21578|9603|3299"},
           {"20news-bydate", "--encoding latin1", "18846|11314|7532"},
           {"ohsumed-20000", "", "13929|6286|7643"},
           {"banking77", "", "13083|10003|3080"},
           {"sms-spam", "--no-header --text 2 --label 1", "5574|0|0"},
           {"cooking", "", "15404|0|0"},
           {"10kgnad", "--no-header --text 2 --label 1 --language german", "1028|0|0"},
           {"thucnews-titles", "--no-header --text 1 --label 2", "20000|0|0"}}) {
    CAPTURE(set.name);
    const Workspace here;
    here.ok("fstore ingest s.db " +
            shell_word(source_path("../shared/data/" + set.name + ".tar.xz")) + " " + set.options +
            " && fstore check s.db");
    CHECK(here.plain_sql("s.db",
                         "SELECT count(*), sum(split = 'train' AND NOT automatic_split), "
                         "sum(split = 'test' AND NOT automatic_split) FROM documents") ==
          set.counts);
  }
}
