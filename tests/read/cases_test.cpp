// Each file in cases/ is made up, and stands for a kind of file that is easily misread.

#include <SQLiteCpp/SQLiteCpp.h>

#include <random>

#include "read/csv.h"
#include "read/support.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

Reading read_case(const std::string& name, const StringMap& options = {}) {
  return Reading({source_path("tests/read/cases/" + name)}, options);
}

/// For each record: + if it has labels, 0 if it is in no category, ? if it is unlabelled.
std::string states(const Reading& read) {
  std::string marks = read.error;
  for (const Record& record : read.records) {
    CHECK((record.labels.empty() || !record.in_no_category));
    marks += !record.labels.empty()    ? '+'
             : record.in_no_category   ? '0'
             : record.has_label_column ? ' '
                                       : '?';
  }
  return marks;
}

const std::string two = "refund please>billing; box lost>delivery";

}  // namespace

TEST_CASE("the case files give their documents") {
  const std::string by_split =
      "train:refund please>billing; train:box lost>delivery; test:parcel late>delivery";
  for (const auto& [name, expected] : Members{
           {"apostrophe.csv", "'@shop is closed' the sign says>a; plain>b"},
           {"one-hot.jsonl", "refund please>0; parcel late>1; refund, it broke>0,2"},
           {"fasttext-comma.txt", "refund the late parcel>billing,delivery; " + two},
           {"rejected.jsonl", "refund please>billing; parcel late; box lost>delivery"},
           {"competition",
            "train:1=forest fire nearby>1; train:2=this song is fire>0; train:3=flood in town>1; "
            "test:4=house on fire; test:5=a flood of mail; test:6=fire drill"},
           {"quoted.tsv", "Hello\nName:\tWidget>x; plain>y"},
           {"two-boms.csv", two},
           {"cats.jsonl", two},
           {"columns.json", two},
           {"keyed-rows.json", two},
           {"pandas-default.json", two},
           {"splits.json", by_split},
           {"pairs-by-split.json", by_split},
           {"merged-cells.xlsx",
            "refund please>billing; wrong invoice>billing; charged twice>billing; box "
            "lost>delivery; parcel late>delivery"},
       }) {
    const std::string file = name;  // a lambda, as CAPTURE makes, cannot take a structured binding
    CAPTURE(file);
    CHECK(read_case(file).summary() == expected);
  }
  CHECK(read_case("rounded-ids.csv")
            .summary()
            .starts_with("lovely crew on this flight>positive; my"));
  CHECK(read_case("label-named-text.csv", {{"text", "2"}, {"label", "1"}}).summary() ==
        "a red boat>image; a tall tree>image; a short poem>text; a long letter>text; a grey "
        "cat>image");
  CHECK(read_case("three-headers.csv", {{"text", "Q1"}, {"label", "Q2"}, {"skip-rows", "2-3"}})
            .summary() == two);
  CHECK(read_case("three-headers.csv", {{"text", "Q1"}, {"label", "Q2"}}).summary() == two);
}

TEST_CASE("a case file that is refused is told why, and its advice works") {
  CHECK(read_case("star-ratings.tsv")
            .error.ends_with("pass one of --label rating, --label feedback"));
  CHECK(read_case("star-ratings.tsv", {{"label", "rating"}})
            .summary()
            .starts_with("lovely speaker with a clear sound>5; "));
  CHECK_HAS(read_case("fractions.csv").error, "look like scores");
  CHECK_HAS(read_case("python-json.jsonl").error,
            R"(:2: expected valid JSON for text, found "box lost \ud83d")");
  CHECK(read_case("backslash.csv").error.ends_with("try --backslash-escapes"));
  CHECK(read_case("backslash.csv", {{"backslash-escapes", "true"}}).summary() ==
        "it said \"no\", twice>fault; box lost>delivery");
  CHECK(read_case("one-bad-byte.csv").error.ends_with("try --replace-invalid"));
  CHECK(read_case("one-bad-byte.csv", {{"replace-invalid", "true"}}).summary() ==
        "короткий отзыв>a; ещё один отзыв>b; обрыв \uFFFD>b");
  CHECK_HAS(read_case("weka.arff").error, "Weka ARFF file; pass --format csv");
  CHECK(read_case("weka.arff", {{"format", "csv"},
                                {"quote", "'"},
                                {"backslash-escapes", "true"},
                                {"skip-rows", "4"},
                                {"no-header", "true"}})
            .summary() == "it isn't here>a; box lost>b");
  CHECK_HAS(read_case("parallel-files").error, "paste LABELS TEXTS");
  CHECK(read_one("all.tsv", "1\tso glad\n0\tso cross\n1\tvery glad\n").summary() ==
        "so glad>1; so cross>0; very glad>1");
}

TEST_CASE("flags that all say no are an example of no category, and blank or -1 ones of nothing") {
  CHECK(read_case("all-zero-flags.csv").error.ends_with("try --label rude,spam"));
  CHECK(states(read_case("all-zero-flags.csv", {{"label", "rude,spam"}})) == "+++++00");
  const Reading stray = read_case("stray-flag.csv", {{"label", "billing,delivery"}});
  CHECK(stray.summary() == "refund please>billing; parcel late>delivery; no idea");
  CHECK(states(stray) == "++?");
  CHECK(states(read_one("a.csv", "text,a,b\np,1,0\nq,,\nr,0,\n", {{"label", "a,b"}})) == "+?0");
  CHECK_HAS(read_one("a.csv", "text,a,b\np,1,0\nq,0,1\nr,0,7\n", {{"label", "a,b"}}).error,
            "a.csv:4: expected 1, 0 or the like for \"b\", found '7'");
  CHECK(states(read_one("a.jsonl", R"({"text":"p","labels":[0,1]} {"text":"q","labels":[0,0]})")) ==
        "+0");
  CHECK(states(read_one("a.jsonl",
                        R"({"text":"p","cats":{"a":true}} {"text":"q","cats":{"a":false}})")) ==
        "+0");
  CHECK(read_one("a.jsonl", R"({"text":"p","labels":[0,1]} {"text":"q","labels":[1]})").summary() ==
        "p>0,1; q>1");
}

TEST_CASE("an empty list is an example of no category, unless it may mean not labelled yet") {
  CHECK(states(read_one("a.csv", "text,labels\np,[]\nq,\nr,['a']\ns,[]\n")) == "0 +0");
  CHECK(states(read_one("a.csv", "text,labels\np,[]\nq,[]\n")) == "  ");
  CHECK(states(read_one("a.csv", "text,labels\n" + repeated("p,[]\n", 1500) + "q,['a']\n")) ==
        std::string(1500, '0') + "+");
  CHECK(states(read_one("a.csv", "text,labels,split\np,['a'],train\nq,[],train\nr,[],test\n")) ==
        "+0 ");
  CHECK(states(read_one("prodigy.jsonl", R"({"text":"p","accept":[],"answer":"accept"}
      {"text":"q","accept":[],"answer":"ignore"} {"text":"r","accept":["a"],"answer":"accept"})")) ==
        "0?+");
  CHECK(states(read_one("doccano.jsonl",
                        R"({"id":1,"text":"p","label":[]} {"id":2,"text":"q","label":["a"]})")) ==
        " +");
}

TEST_CASE("where flags only say yes, a blank row says no, up to where the labelling stopped") {
  const std::string csv = "text,a,b\np,,\nq,x,\nr,,x\n";
  CHECK(states(read_one("a.csv", csv + "s,,\n", {{"label", "a,b"}})) == "0++0");
  CHECK(states(read_one("a.csv", csv + repeated("s,,\n", 5), {{"label", "a,b"}})) == "0++?????");
  CHECK(states(read_one("a.csv", csv + "s,no,\n", {{"label", "a,b"}})) == "?++0");
  CHECK(states(read_one("a.csv", "id,a,b\n1,,\n2,x,\n", {{"label", "a,b"}}, Purpose::update)) ==
        "?+");
}

TEST_CASE("verdicts on one label give its positive and negative examples") {
  const std::string rows = R"({"text":"p","label":"a","answer":"reject"}
      {"text":"q","label":"a","answer":"accept"} {"text":"r","label":"a","answer":"ignore"})";
  CHECK(states(read_one("a.jsonl", rows)) == "0+?");
  CHECK(read_one("a.jsonl", rows, {{"label", "answer"}}).summary() ==
        "p>reject; q>accept; r>ignore");
}

TEST_CASE("no other column is taken for a label column that starts blank") {
  const std::string csv =
      "text,team,channel\n" + repeated("a b,,web\nc d,,app\n", 600) + "e f,x,web\n";
  CHECK_HAS(read_one("a.csv", csv).error, "--label channel, --label team");
}

TEST_CASE("a list of texts gives a document for each") {
  CHECK(read_one("a.jsonl",
                 R"({"id":7,"tag":"a","says":["box lost","hi"]} {"id":8,"tag":"b","says":[]})",
                 {{"text", "says"}})
            .summary() == "7-1=box lost>a; 7-2=hi>a");
  CHECK(read_one("a.jsonl", R"({"tag":"a","tokens":["box","lost"]})", {{"text", "tokens"}})
            .records.size() == 1);
  CHECK(read_one("a.json", R"({"billing":["refund please"],"delivery":["box lost"]})").summary() ==
        two);
}

TEST_CASE("test labels are withheld only if every one is -1") {
  CHECK(states(read_case("hidden-test-labels")) == "++++????++++");
  CHECK(states(read_case("competition", {{"label", "target"}})) == "+++???");
  const std::string sorted = "text,label\n" + repeated("a,-1\n", 1500) + "b,1\n";
  CHECK(states(read_folder({{"train.csv", sorted}, {"test.csv", sorted}})) ==
        std::string(3002, '+'));
}

TEST_CASE("a list of labels reads alike however it was printed") {
  const Reading read = read_case("label-lists.csv", {{"label-separator", "#"}});
  REQUIRE(read.records.size() == 8);
  for (std::size_t i = 2; i < 8; ++i)
    CHECK(join(read.records[i].labels, "+") == "billing+delivery");
  const auto labels = [](const std::string& cell) {
    return read_one("a.csv", "text,label\na,\"" + replace_all(cell, "\"", "\"\"") + "\"\n")
        .summary();
  };
  CHECK(labels(R"(["it's", 'a "b"', 'caf\xe9', u'c'])") == "a>it's,a \"b\",café,c");
  CHECK(labels("array(['x', 'y'], dtype='<U1')") == "a>x,y");
  CHECK(labels("[3 12\n 7]") == "a>3,12,7");
  CHECK(labels("{'x': 1.0, 'y': 0.0}") == "a>x");
  CHECK(labels("[credit card, loan]") == "a>credit card,loan");
  CHECK(labels("[urgent] call") == "a>[urgent] call");
  for (const char* broken :
       {"['x', 'y'", "[[0, 5, 'x']]", "[1 2 ... 9]", "[a] or [b]", "[('x', 1)]", "['"})
    CHECK_HAS(labels(broken), "a.csv:2: expected a flat list");
}

TEST_CASE("nan is a label if the user says so, and a spreadsheet's error never is") {
  const std::string csv = "text,label\na,nan\nb,#REF!\nc,eng\n";
  CHECK(read_one("a.csv", csv).summary() == "a; b; c>eng");
  CHECK(read_one("a.csv", csv, {{"missing-labels", "none"}}).summary() == "a>nan; b; c>eng");
}

TEST_CASE("annotation tools' exports need no option, and any other path can be given") {
  const auto task = [](const std::string& text, const std::string& label, const char* skipped) {
    return R"({"data":{"story":")" + text +
           R"("},"predictions":[{"result":[{"value":{"choices":["guess"]}}]}],"annotations":[{"was_cancelled":)" +
           skipped + R"(,"result":[{"type":"choices","value":{"choices":[")" + label +
           R"("]}}]}]})";
  };
  const std::string studio = "[" + task("refund please", "billing", "false") + "," +
                             task("box lost", "delivery", "false") + "," +
                             task("no idea", "billing", "true") + "]";
  CHECK(read_one("a.json", studio).summary() == two + "; no idea");
  CHECK(read_one("a.json", studio,
                 {{"text", "data.story"}, {"label", "predictions.result.value.choices"}})
            .summary() == "refund please>guess; box lost>guess; no idea>guess");
  CHECK(
      read_one("prodigy.jsonl",
               R"({"text":"p","options":[{"id":"x","text":"X y"}],"accept":["x"],"answer":"accept"}
      {"text":"q","options":[{"id":"x","text":"X y"}],"accept":["x"],"answer":"ignore"})")
          .summary() == "p>x; q");
  CHECK(read_one("doccano.jsonl", R"({"id":1,"data":"so it goes","label":["x","y"],"Comments":[]})")
            .summary() == "1=so it goes>x,y");
  CHECK(read_one("a.jsonl", R"({"text":"p","label":"x","n":NaN,"m":-99999999999999999999})")
            .records.at(0)
            .meta == R"({"m":-99999999999999999999})");
}

TEST_CASE("a list of names beside the rows is no column, though it is as long") {
  CHECK(read_one("a.json",
                 R"({"names":["x","y"],"data":[{"text":"a","label":0},{"text":"b","label":1}]})")
            .summary() == "a>0; b>1");
}

TEST_CASE("a file of ids and labels is for updating") {
  CHECK_HAS(read_one("a.csv", "id,label\n1,x\n2,y\n").error, "such a file is for ingest --update");
  CHECK_HAS(read_one("a.csv", "id,label\n1,late box\n2,wrong bill\n").error, "ingest --update");
  CHECK(read_one("a.csv", "id,label\n1,x\n2,y\n", {}, Purpose::update).summary() == "1=>x; 2=>y");
  CHECK(read_one("a.csv", "id,text,by\n1,a,me\n2,b,you\n", {}, Purpose::update).summary() ==
        "1=a; 2=b");
  const Reading neither = read_one("a.csv", "id,note\n1,call her back\n", {}, Purpose::update);
  CHECK(neither.summary() == "1=");
  CHECK(neither.records.at(0).meta == R"({"note":"call her back"})");
  CHECK_FALSE(read_one("a.csv", "label\nx\n", {}, Purpose::update).error.empty());
}

TEST_CASE("any text reads back from --csv unchanged, and cannot run as a formula there") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto size = random() % 7; size > 0; --size) text += "''=@ a"[random() % 6];
    std::string cell = reading::guard_formula(text);
    CHECK_FALSE(reading::looks_like_formula(cell));
    reading::drop_formula_guard(cell);
    CHECK(cell == text);
  }
  CHECK(read_one("a.csv", "text,label\n'=1+1,x\n").summary() == "=1+1>x");
  CHECK(read_one("a.csv", "text,label\n@me,x\n'@you,y\n").summary() == "@me>x; '@you>y");
}

TEST_CASE("gzip is refused if its checksum or length is wrong, or if it nests too deep") {
  const std::string csv = "text,label\na,x\n";
  for (const std::size_t from_end : {2, 6}) {
    for (std::string bytes :
         {compressed(csv, "gzip"),
          compressed(packed({{"a.csv", csv}}, "pax") + std::string(200'000, '\0'), "gzip")}) {
      CHECK(read_one("a", bytes).summary() == "a>x");
      bytes[bytes.size() - from_end] ^= 1;
      for (const std::string& file :
           {bytes, compressed(bytes, "xz"), packed({{"a.gz", bytes}}, "zip")})
        CHECK_HAS(read_one("a", file).error, "cannot be unpacked (incorrect");
    }
  }
  CHECK(read_one("a", compressed(csv, "gzip") + compressed("b,y\n", "gzip")).summary() ==
        "a>x; b>y");
  for (const char* filter : {"gzip", "zstd"}) {
    std::string nested = csv;
    for (int depth = 1; depth <= 17; ++depth) {
      nested = compressed(nested, filter);
      CHECK_HAS(read_one("a", nested).summary(), depth <= 4 ? "a>x" : "may nest 4 deep");
    }
  }
}

TEST_CASE("a zip file's links are followed, and its unmarked names are code page 437") {
  CHECK(read_case("links.zip").summary() == "Rückgabe/1.txt=send it back>Rückgabe,x");
}

TEST_CASE("a workbook is found through its relationships, and other Office files are refused") {
  const std::string main =
      R"(<r><Relationship Type="x/officeDocument" Target="/Book/Main.xml"/></r>)";
  const std::string book = packed(
      {{"_rels/.rels", main},
       {"book/main.xml", R"(<workbook><sheet name="a" id="a"/></workbook>)"},
       {"book/_rels/main.xml.rels",
        R"(<r><Relationship Id="a" Target="A.xml"/><Relationship Type="x/styles" Target="s.xml"/></r>)"},
       {"book/s.xml",
        R"(<s><numFmt numFmtId="164" formatCode="[$-411]ggge"/><numFmt numFmtId="165" formatCode="0.0E+0;General"/>
          <cellXfs><xf numFmtId="165"/><xf numFmtId="20"/><xf numFmtId="164"/><xf numFmtId="55"/></cellXfs></s>)"},
       {"book/a.xml",
        R"(<w><row><c t="str"><v>text</v></c></row><row><c t="str"><v>_x8A9E__xD83D__xDE00__x005F_x0041_</v></c></row>
          <row><c><v>45688</v></c></row><row><c s="1"><v>0.75</v></c></row><row><c s="2"><v>45688</v></c></row><row><c s="3"><v>45688</v></c></row></w>)"}},
      "zip");
  CHECK(read_one("a.xlsx", book, {{"label", "none"}}).summary() ==
        "語😀_x0041_; 45688; 18:00:00; 2025-01-31; 2025-01-31");
  CHECK_HAS(
      read_one("a.docx", packed({{"_rels/.rels", main}, {"Book/Main.xml", "<document/>"}}, "zip"))
          .error,
      "no workbook");
  CHECK_HAS(read_one("a.ods", packed({{"mimetype", "x"}, {"content.xml", "<a/>"}}, "zip")).error,
            "OpenDocument");
}

TEST_CASE("a REAL has 15 digits under any SQLite, unless two ids would then be one") {
  const Scratch scratch;
  SQLite::Database(scratch.path("a.db"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(
          "CREATE TABLE t (id REAL, text, label, n REAL); INSERT INTO t VALUES "
          "(0.3, 'a', 'x', 1), (0.1 + 0.2, 'b', 'y', 0.1 + 0.2), (1.0 / 3, 'c', 'x', 1e15), (4, "
          "'d', 'y', -1e-5), (5, 'e', 'x', 867556050948175.5), (6, 'f', 'y', 0.0)");
  const Reading read({scratch.path("a.db")});
  CHECK(read.summary() ==
        "0.3=a>x; 3.0000000000000004e-01=b>y; 0.333333333333333=c>x; 4=d>y; 5=e>x; 6=f>y");
  std::string meta;
  for (const Record& record : read.records) meta += record.meta;
  CHECK(meta == R"({"n":1.0}{"n":0.3}{"n":1.0e+15}{"n":-1.0e-05}{"n":867556050948175.0}{"n":0.0})");
}
