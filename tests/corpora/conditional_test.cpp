#include <doctest/doctest.h>

#include "support/command.h"
#include "support/needs.h"

using namespace fstore::testing;

TEST_CASE("on Reuters, 500 conditional terms beat 500 by information gain or chi2" *
          needs_whole_corpora()) {
  const Workspace here;
  here.ok("fstore ingest r.db " + shell_word(corpus_path("reuters21578")));
  const auto figures = [&](const std::string& by) {
    here.ok("fstore select r.db chosen --limit 500 --by " + by);
    return here.rows("train r.db --features chosen --figures-only").at(0);
  };
  JsonRow conditional = figures("conditional");
  CHECK(conditional["micro_f1"].number > 0.855);
  for (const std::string by : {"ig --combine sum", "chi2 --combine avg"}) {
    CAPTURE(by);
    JsonRow alone = figures(by);
    CHECK(conditional["micro_f1"].number > alone["micro_f1"].number + 0.01);
    CHECK(conditional["macro_f1"].number > alone["macro_f1"].number + 0.05);
  }
}
