#include <doctest/doctest.h>
#include <fmt/core.h>

#include <filesystem>

#include "base/strings.h"
#include "support/command.h"
#include "support/scratch.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// Rows `from` to `to`, whose labels go round `categories` names.
std::string rows(int from, int to, int categories) {
  std::string csv = "text,label\n";
  for (int i = from; i <= to; ++i) csv += fmt::format("text {},c{}\n", i, i % categories);
  return csv;
}

}  // namespace

TEST_CASE("ingest shows the columns, the categories and those that are new") {
  const Workspace here;
  const std::string first = here.ok("fstore ingest s.db -", "Review,Topic\na,x\nb,y\nc,Y\n").err;
  CHECK(contains(first, "read --text Review --label Topic\n"));
  CHECK(contains(first, "2 categories: y (2), x (1)\n"));
  CHECK_FALSE(contains(first, "new to the store"));
  CHECK(contains(here.ok("fstore ingest s.db -", "text,label\nd,X\ne,yy\n").err,
                 "1 category is new to the store: yy\n"));
  CHECK(contains(here.ok("fstore ingest t.db -", rows(0, 25, 9)).err,
                 "9 categories: c0 (3), c1 (3), c2 (3), ..., c6 (3), c7 (3), c8 (2)\n"));
  CHECK(
      contains(here.ok("fstore ingest u.db " + source_path("tests/read/cases/label-lists.csv")).err,
               "--label-separator '#'"));
}

TEST_CASE("a dry run shows the same, and neither makes a store nor changes one") {
  const Workspace here;
  const auto dry = here.ok("fstore ingest s.db - --dry-run", rows(1, 4, 2));
  CHECK(contains(dry.err, "2 categories: c0 (2), c1 (2)"));
  CHECK_FALSE(contains(dry.err, "stored 4"));
  CHECK(here.ok("ls").out.find("s.db") == std::string::npos);
  CHECK(here.ok("fstore ingest s.db -", rows(1, 4, 2)).out == dry.out);
  here.write("more.csv", rows(5, 8, 3));
  here.ok("cp s.db before.db");
  CHECK(contains(here.ok("fstore ingest s.db more.csv --dry-run").err, "new to the store: c2"));
  here.ok("cmp s.db before.db");
}

TEST_CASE("labels that cannot be meant are judged on the whole store, from 20 documents up") {
  const Workspace here;
  here.ok("fstore ingest same.db -", rows(1, 19, 1));
  here.write("one.csv", rows(20, 20, 1));
  CHECK(contains(here.refusal("ingest same.db one.csv"),
                 "every document would have the same labels"));
  here.ok("fstore ingest unique.db -", rows(1, 19, 100));
  CHECK(contains(here.refusal("ingest unique.db one.csv"), "a category to itself"));
  here.ok("fstore ingest sound.db -", rows(1, 40, 2));
  here.ok("fstore ingest sound.db -", rows(41, 70, 1));
  here.ok("fstore ingest sound.db -", rows(71, 95, 100));
}
