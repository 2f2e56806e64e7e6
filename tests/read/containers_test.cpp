#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "read/archive.h"
#include "read/support.h"

using namespace fstore;
using namespace fstore::testing;
namespace fs = std::filesystem;

namespace {

const std::string csv = "text,label\na,x\nb,y\n";

/// Reads from a pipe in the place of standard input. The content must fit the pipe.
Reading read_piped(const std::string& content, Purpose purpose = Purpose::ingest) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  REQUIRE(write(ends[1], content.data(), content.size()) == std::ssize(content));
  close(ends[1]);
  const int before = dup(STDIN_FILENO);
  dup2(ends[0], STDIN_FILENO);
  Reading read({"-"}, {}, purpose);
  dup2(before, STDIN_FILENO);
  close(before);
  close(ends[0]);
  return read;
}

std::string workbook(const std::string& rows, const std::string& prolog = "") {
  return packed(
      {{"xl/worksheets/b.xml",
        prolog + "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"},
       {"xl/worksheets/a.xml", R"(<worksheet><row><c t="str"><v>About</v></c></row></worksheet>)"},
       {"xl/workbook.xml",
        R"(<workbook xmlns:r="urn:r"><sheet name="Cover" r:id="a"/><sheet name="My data" r:id="b"/></workbook>)"},
       {"xl/_rels/workbook.xml.rels",
        R"(<Relationships><Relationship Id="a" Target="worksheets/a.xml"/>
          <Relationship Id="b" Target="/xl/worksheets/b.xml"/>
          <Relationship Id="s" Type="x/sharedStrings" Target="s.xml"/></Relationships>)"},
       {"xl/s.xml", R"(<sst><si><t>text</t></si><si><t>label</t></si>
          <si><r><t>a</t></r><r><t xml:space="preserve"> </t></r><r><t>&amp;_x000A_b</t></r><rPh><t>hint</t></rPh></si></sst>)"}},
      "zip");
}

const std::string sheet_header =
    R"(<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c></row>)";

std::string database(const Scratch& scratch, const std::string& more = "") {
  SQLite::Database(scratch.path("a.db"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(R"(CREATE TABLE "my ""news" (text, label, n);
               INSERT INTO "my ""news" VALUES ('a', 'x', 1.5), ('b', 'y', NULL);)" +
            more);
  return scratch.path("a.db");
}

}  // namespace

TEST_CASE("a folder per class gives the same documents and keys wherever and however it lies") {
  const Members files{{"set/README", "about"},   {"set/.DS_Store", "\xFF"},
                      {"set/Training/x/1", "a"}, {"set/Training/y/1", "a"},
                      {"set/Training/z/1", "b"}, {"set/Training/z/sub/2", ""},
                      {"set/set-test/x/1", "a"}};
  const std::string expected =
      "train:train/x/1=a>x,y; train:train/z/1=b>z; train:train/z/sub/2=>z; test:test/x/1=a>x";
  const Reading read = read_folder(files);
  CHECK(read.summary() == expected);
  CHECK_HAS(read.notes, "passed over 2 side files: set/.DS_Store, set/README");
  CHECK(read_one("a.zip", packed(files, "zip")).summary() == expected);
  CHECK(read_piped(packed({files.rbegin(), files.rend()}, "pax", "gzip")).summary() == expected);
  CHECK(read_one("a.tar", packed(files, "gnutar"))
            .records.at(0)
            .source->ends_with("a.tar/set/Training/x/1"));

  const Scratch scratch;
  for (const auto& [name, content] : files) scratch.write(name, content);
  CHECK(Reading({scratch.path("set/Training/"), scratch.path("set/set-test")}).summary() ==
        expected);
  CHECK(Reading({scratch.path("set/set-test")}).summary() == "x/1=a>x");
  CHECK(Reading({scratch.path("set/Training/x"), scratch.path("set/Training/y")}).summary() ==
        "x/1=a>x,y");
}

TEST_CASE("splits may lie inside classes, and a class may be called training") {
  CHECK(read_folder({{"x/train/1", "a"}, {"x/test/1", "b"}, {"y/train/2", "c"}, {"y/test/2", "d"}})
            .summary() ==
        "train:train/x/1=a>x; train:train/y/2=c>y; test:test/x/1=b>x; test:test/y/2=d>y");
  CHECK(read_folder({{"sales/1", "a"}, {"training/2", "b"}}).summary() ==
        "sales/1=a>sales; training/2=b>training");
}

TEST_CASE("one folder is a class only if nothing says that it holds data files") {
  CHECK(read_folder({{"data/train.txt", "__label__x a"}, {"data/test.txt", "__label__x b"}})
            .summary() == "train:a>x; test:b>x");
  CHECK(read_folder({{"all.txt", "__label__x a"}, {"docs/how.md", "so"}}).summary() == "a>x");
  const Reading read = read_folder({{"x/1.gz", compressed("a", "gzip")}, {"x/2", "b"}});
  CHECK(read.summary() == "x/1.gz=a>x; x/2=b>x");
  CHECK_HAS(read.notes, "the one class x");
}

TEST_CASE("links are followed, but not in circles, and odd names stay valid UTF-8") {
  const Scratch scratch;
  scratch.write("x/caf\xE9", "a");
  fs::create_directory(scratch.path("y"));
  fs::create_symlink("../x/caf\xE9", scratch.path("y/caf\xE9"));
  fs::create_directory_symlink("..", scratch.path("y/loop"));
  CHECK(Reading({scratch.path()}).summary() == "x/caf%E9=a>x,y");
  CHECK(read_one("a.zip", packed({{"é/1", "a"}, {"../語/2", "b"}}, "zip")).summary() ==
        "é/1=a>é; 語/2=b>語");
}

TEST_CASE("names give splits only when both kinds are there") {
  CHECK(read_folder(
            {{"my_train.csv", csv}, {"Test.csv.gz", compressed(csv, "gzip")}, {"dev.csv", csv}})
            .summary() == "train:a>x; train:b>y; test:a>x; test:b>y; dev:a>x; dev:b>y");
  CHECK(read_folder({{"train/a.csv", csv}, {"test/a.csv", csv}}).summary() ==
        "train:a>x; train:b>y; test:a>x; test:b>y");
  CHECK(read_folder({{"constrain.csv", csv}, {"latest.csv", csv}}).summary() ==
        "a>x; b>y; a>x; b>y");
  const Reading lone = read_one("test.csv", csv);
  CHECK(lone.summary() == "a>x; b>y");
  CHECK_HAS(lone.notes, "--split test");
}

TEST_CASE("side files are passed over with a note, but data in the wrong encoding is not") {
  const Reading read = read_folder(
      {{"a.csv", csv}, {"LICENSE", "free"}, {"classes.json", R"(["x"])"}, {"docs/how.md", "so"}});
  CHECK(read.summary() == "a>x; b>y");
  CHECK_HAS(read.notes, "3 side files: LICENSE, classes.json, docs/how.md");
  CHECK_HAS(read_folder({{"a.txt", csv}, {"b.txt", csv + "\xE9,x\n"}}).error,
            "b.txt:4: expected UTF-8");
  CHECK_HAS(read_folder({{"README", "so"}}).error, "found no files with documents");
  CHECK_HAS(Reading({"no/such.csv"}).error, "no/such.csv: No such file");
}

TEST_CASE("plain files are classes only if their names look it") {
  const Reading read = read_folder({{"bad.txt", "a\nb\n"}, {"good.txt", "c\n"}});
  CHECK(read.summary() == "a>bad; b>bad; c>good");
  CHECK_HAS(read.notes, "took each line as a document of the class good");
  CHECK(read_folder({{"all.neg", "a\n"}, {"all.pos", "b\n"}}).summary() == "a>neg; b>pos");
  const Members numbered{{"1.txt", "a\nb"}, {"2.txt", "c"}};
  CHECK_HAS(read_folder(numbered).error, "found plain files with no labels");
  CHECK(read_folder(numbered, {{"format", "class-files"}}).summary() == "a>1; b>1; c>2");
  CHECK(read_folder(numbered, {}, Purpose::predict).summary() == "1.txt=a\nb; 2.txt=c");
}

TEST_CASE("every format reads compressed, archived and from a pipe") {
  const Scratch scratch;
  const std::string sheet =
      sheet_header + R"(<row><c t="str"><v>a</v></c><c/><c t="str"><v>x</v></c></row>
                                              <row><c t="str"><v>b</v></c><c/><c t="str"><v>y</v></c></row>)";
  for (const std::string& content :
       {csv, std::string("__label__x a\n__label__y b\n"),
        std::string(R"([{"text": "a", "label": "x"}, {"text": "b", "label": "y"}])"),
        workbook(sheet), read_file(database(scratch))}) {
    for (const std::string& wrapped :
         {content, compressed(content, "gzip"), compressed(content, "zstd"),
          compressed(content, "xz"), packed({{"data", content}}, "zip"),
          packed({{"in/data", content}}, "pax", "bzip2")}) {
      CHECK(read_one("export", wrapped).summary() == "a>x; b>y");
      CHECK(read_piped(wrapped).summary() == "a>x; b>y");
    }
  }
  CHECK(read_piped("one\ntwo\n", Purpose::predict).summary() == "one; two");
}

TEST_CASE("a cut, deeply nested or hugely expanding archive is refused") {
  std::string rows = csv;
  for (int i = 0; i < 3000; ++i) rows += std::to_string(i * 7919) + ",x\n";
  for (const std::string& whole :
       {compressed(rows, "gzip"), compressed(rows, "zstd"), compressed(rows, "xz"),
        packed({{"a.csv", rows}}, "zip"), packed({{"a.csv", rows}}, "pax")}) {
    CHECK_HAS(read_one("a", whole.substr(0, whole.size() / 2)).error, "cannot be unpacked");
  }
  std::string nested = csv;
  for (int i = 0; i < 5; ++i) nested = packed({{"a", nested}}, "zip");
  CHECK_HAS(read_one("a", nested).error, "archives may nest 4 deep");

  const std::string bomb = repeated(compressed(std::string(reading::megabyte, 'a'), "zstd"), 1000);
  reading::Expansion expansion;
  std::size_t wrappers = 0;
  reading::Input stream = decompress(reading::input_of("bomb", bomb), wrappers, expansion);
  std::string buffer(reading::megabyte, ' ');
  const auto drain = [&] {
    while (stream.read(buffer.data(), buffer.size()) > 0) {
    }
  };
  CHECK_THROWS_WITH(drain(), doctest::Contains("bomb: expands to over 200 MB"));
}

TEST_CASE("a workbook gives its cells' values, from the sheet with a table") {
  const std::string book = workbook(sheet_header + R"(
      <row r="3"><c r="A3" t="s"><v>2</v></c><c r="C3"><f>1/10</f><v>0.10000000000000001</v></c></row><row r="4"/>
      <row r="9"><c r="A9" t="inlineStr"><is><t>c</t></is></c><c r="C9" t="b"><v>1</v></c></row>
      <row r="10"><c r="A10"><v>12</v></c></row>)");
  const Reading read = read_one("a.xlsx", book);
  CHECK(read.summary() == "a &\nb>0.1; c>true; 12");
  CHECK(read.records.at(1).line == 9);
  CHECK_HAS(read.notes, "reading only --sheet 'My data'");
  CHECK(read_one("a.xlsx", book, {{"sheet", "1"}, {"no-header", "true"}}, Purpose::predict)
            .summary() == "About");
  CHECK_HAS(read_one("a.xlsx", book, {{"sheet", "Other"}}).error, "one of Cover, 'My data'");
}

TEST_CASE("a damaged workbook is refused") {
  CHECK_HAS(
      read_one("a.xlsx", workbook(sheet_header + R"(<row><c t="s"><v>3</v></c></row>)")).error,
      "a.xlsx:3: the row is damaged");
  CHECK_HAS(read_one("a.xlsx", workbook(sheet_header + "<row>")).error, "expected well-formed XML");
  CHECK_HAS(read_one("a.xlsx", workbook(sheet_header, R"(<!DOCTYPE w [<!ENTITY e "e">]>)")).error,
            "no DTD");
  CHECK_HAS(read_one("a.xls", "\xD0\xCF\x11\xE0\xA1\xB1").error, "save it as .xlsx");
}

TEST_CASE("an SQLite file gives a table, a view or a query") {
  const Scratch scratch;
  const std::string path = database(scratch, R"(
      CREATE VIEW listed AS SELECT text, json_group_array(value) AS labels FROM "my ""news", json_each('["p","q"]') GROUP BY text;)");
  CHECK_HAS(Reading({path}).error, "--table with one of listed, my \"news");
  CHECK(Reading({path}, {{"table", "my \"news"}}).records.at(0).meta == R"({"n":1.5})");
  CHECK(Reading({path}, {{"table", "LISTED"}}).summary() == "a>p,q; b>p,q");
  CHECK(
      Reading({path}, {{"query", "SELECT 'a' || char(0) || 'b' AS text, 3 AS label"}}).summary() ==
      "a b>3");
  CHECK_HAS(Reading({path}, {{"query", "SELECT x'FF' AS text, 3 AS label"}}).error,
            "expected UTF-8 in the column text");
}

TEST_CASE("an SQLite file may have any name, and a query is not lost on another format") {
  const Scratch scratch;
  CHECK(read_one("50% of #1?mode=rw", read_file(database(scratch))).summary() == "a>x; b>y");
  CHECK_HAS(read_one("a.csv", csv, {{"query", "SELECT 1"}}).notes, "reading all of it");
}

TEST_CASE("a query can only read") {
  const Scratch scratch;
  const std::string path = database(scratch);
  const std::string before = read_file(path);
  for (const std::string& query :
       {"VACUUM INTO '" + scratch.path("b.db") + "'", "ATTACH '" + scratch.path("b.db") + "' AS b",
        std::string(R"(DELETE FROM "my ""news" RETURNING text, label)"),
        std::string("PRAGMA journal_mode = WAL")}) {
    CHECK_HAS(Reading({path}, {{"query", query}}).error, "SELECT");
  }
  CHECK(read_file(path) == before);
  CHECK_FALSE(fs::exists(scratch.path("b.db")));
}

TEST_CASE("a view without end is stopped") {
  const Scratch scratch;
  const std::string path = database(scratch, R"(
      CREATE VIEW endless AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r)
      SELECT n AS text, n AS label FROM r WHERE n < 0;)");
  CHECK_HAS(Reading({path}, {{"table", "endless"}}).error, "far more steps");
}

TEST_CASE("reading the file that is being written leaves the writer its locks") {
  const Scratch scratch;
  const std::string path = database(scratch, "PRAGMA journal_mode = WAL;");
  SQLite::Database writer(path, SQLite::OPEN_READWRITE);
  writer.exec(R"(BEGIN IMMEDIATE; DELETE FROM "my ""news")");
  CHECK(Reading({path}).summary() == "a>x; b>y");
  CHECK(Reading({scratch.path()}).summary() == "a>x; b>y");

  // A lock of the open file's own conflicts with this process's locks, as another process's would.
  const int descriptor = open(path.c_str(), O_RDWR);
  struct flock probe {
    .l_type = F_WRLCK
  };
  REQUIRE(fcntl(descriptor, F_OFD_GETLK, &probe) == 0);
  CHECK(probe.l_type == F_RDLCK);
  close(descriptor);
}

TEST_CASE("a workbook's dates are read as dates") {
  const std::string book =
      packed({{"xl/workbook.xml", R"(<workbook><sheet name="a" id="a"/></workbook>)"},
              {"xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="a" Target="a.xml"/>
          <Relationship Id="s" Type="x/styles" Target="s.xml"/></Relationships>)"},
              {"xl/s.xml", R"(<styleSheet><numFmt numFmtId="164" formatCode="d/m/yy h:mm"/>
          <numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/>
          <cellXfs><xf numFmtId="165"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>)"},
              {"xl/a.xml",
               R"(<worksheet><row><c t="str"><v>text</v></c></row><row><c><v>45688</v></c></row>
          <row><c s="1"><v>45688</v></c></row><row><c s="2"><v>45688.75</v></c></row></worksheet>)"}},
             "zip");
  CHECK(read_one("a.xlsx", book, {{"label", "none"}}).summary() ==
        "45688; 2025-01-31; 2025-01-31 18:00:00");
}
