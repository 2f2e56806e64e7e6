#include <random>

#include "read/csv.h"
#include "read/decode.h"
#include "read/limits.h"
#include "read/support.h"

using namespace fstore;
using namespace fstore::testing;
using namespace std::string_literals;

namespace {

const StringMap label_then_text{{"no-header", "true"}, {"label", "1"}, {"text", "2"}};

/// A stream that gives at most `step` bytes at a time.
reading::Input trickle(std::string_view bytes, std::size_t step) {
  return {"trickle", [bytes, step](char* to, std::size_t room) mutable {
            const std::size_t size = bytes.copy(to, std::min(room, step));
            bytes.remove_prefix(size);
            return size;
          }};
}

}  // namespace

TEST_CASE("the usual columns are found, and the others kept as JSON") {
  const Reading read = read_one("a.csv",
                                "ID, Split ,TITLE,Text,Labels,by,,by\n"
                                "7,Training,Corn,\"a\nb\", x | y |x||,\"\"\"me\"\"\",3,you\n"
                                "8.0,Dev,,c,,,,\n");
  CHECK(read.summary() == "train:7=a\nb>x,y; dev:8=c");
  REQUIRE(read.records.size() == 2);
  CHECK(read.records[0].title == "Corn");
  CHECK(read.records[0].meta == R"({"by":"\"me\"","column7":"3","by_8":"you"})");
  CHECK(read.records[1].meta.empty());
  CHECK(read.records[1].has_label_column);
  CHECK(read.records[1].line == 4);
  CHECK(read.records[1].source->ends_with("/a.csv"));
  CHECK(read.notes.empty());
}

TEST_CASE("a table reads the same however a spreadsheet saved it") {
  for (const std::string content : {
           "text,label\n\"a, b\",x\nc,y",
           "\xEF\xBB\xBFtext,label\r\n\"a, b\",\"x\"\r\nc,y\r\n",
           "text,label\r\"a, b\",x\rc,y\r",
           "text,label\r\r\n\"a, b\",\"x\"\r\r\nc,y\r\r\n",
           "text;label\na, b;x\n;\n\nc;y\n",
           "sep=;\ntext;label\na, b;x\nc;y\n",
           "text\tlabel\na, b\tx\nc\ty\n",
           "text|label\na, b|x\nc|y\n",
           "Reviews, by month\n\ntext,label\n\"a, b\",x\nc,y\n",
           "Message;\n;\ntext;label\na, b;x\nc;y\n",
           "'text','label'\n'a, b','x'\n'c','y'\n",
           "label, text\nx, \"a, b\" \ny,c\n",
           "text,label,,\n\"a, b\",x\nc,y,,,\n",
           "text,label\n\"a, b\",x\ntext,label\nc,y\n",
       }) {
    CAPTURE(content);
    CHECK(read_one("a.csv", content).summary() == "a, b>x; c>y");
    CHECK(read_one("export", content).summary() == "a, b>x; c>y");
  }
}

TEST_CASE("quotes in TSV are text unless they make sense as quoting") {
  const auto read = [](const std::string& rows) {
    return read_one("a.tsv", "label\ttext\n" + rows).summary();
  };
  CHECK(read("x\t\"Hi\" he said\ny\t\"so\"\n") == "\"Hi\" he said>x; \"so\">y");
  CHECK(read("x\t\"open\nz\tso\ny\tshut\"\n") == "\"open>x; so>z; shut\">y");
  CHECK(read("x\t\"a \"\"b\"\"\nc\"\n") == "a \"b\"\nc>x");
  CHECK(read(repeated("x\tplain\n", 9000) + "y\t\"late\" quote\n").ends_with("; \"late\" quote>y"));
}

TEST_CASE("a delimiter and a quote can be given") {
  CHECK(read_one("a", "text:label\n~a:b~:x\n", {{"delimiter", ":"}, {"quote", "~"}}).summary() ==
        "a:b>x");
  CHECK(read_one("a.csv", "text,label\n\"a,x\n", {{"quote", "none"}}).summary() == "\"a>x");
  CHECK_HAS(read_one("a.csv", "", {{"delimiter", "::"}}).error, "delimiter: expected one");
}

TEST_CASE("a broken row is refused with its line") {
  const std::string start = "text,label\n\"a\nb\",x\n";
  CHECK_HAS(read_one("a.csv", start + "\"c,y\nd,y\n").error,
            "a.csv:4: the quote that opens here never closes");
  CHECK_HAS(read_one("a.csv", start + "\"c\" d,y\n").error, "a.csv:4: expected the field to end");
  CHECK_HAS(read_one("a.csv", start + "c,d,y\n").error, "a.csv:4: expected 2 fields, found 3");
  CHECK_HAS(read_one("a.csv", "text,label\n\"a,x\n").error, "a.csv:2: the quote that opens here");
  CHECK_HAS(read_one("a.csv", start + "c\n").error, "a.csv:4: expected 2 fields, found 1");
}

TEST_CASE("any fields survive being written as CSV and read in pieces of any size") {
  std::mt19937 random(1);
  const std::vector<std::string> pieces{"a", " ", ",", "\"", "\n", "\r", "é", "語", "😀"};
  for (int round = 0; round < 300; ++round) {
    std::vector<reading::Cells> rows(1 + random() % 5);
    std::string csv;
    for (reading::Cells& row : rows) {
      row.resize(1 + random() % 4);
      for (std::string& cell : row) {
        for (auto n = random() % 5; n > 0; --n) cell += pieces[random() % pieces.size()];
        const bool quoted = cell.find_first_of(",\"\r\n") != cell.npos || random() % 4 == 0;
        csv += quoted ? '"' + replace_all(cell, "\"", "\"\"") + '"' : cell;
        csv += &cell != &row.back() ? "," : random() % 2 == 0 ? "\n" : "\r\n";
      }
    }
    reading::Input text = reading::decode(trickle(csv, 1 + random() % 9), "");
    std::vector<reading::Cells> read;
    for (reading::Cells cells; next_row(text, {}, cells);) read.push_back(cells);
    CHECK(read == rows);
    CHECK(text.line() == split(csv, "\n").size());
  }
}

TEST_CASE("columns can be given by name or number, joined, or turned off") {
  const std::string csv = "id,Head Line,story,a,b\n1,H,S,x;y,z\n";
  CHECK(
      read_one("a.csv", csv, {{"text", "head line,3"}, {"label", "a,b"}, {"label-separator", ";"}})
          .summary() == "1=H\nS>x,y,z");
  const Reading bare = read_one(
      "a.csv", csv, {{"text", "story"}, {"label", "none"}, {"id", "none"}, {"split", "Testing"}});
  CHECK(bare.summary() == "test:S");
  CHECK_FALSE(bare.records.at(0).has_label_column);
  CHECK(read_one("a.csv", "title,label\nT,x\n").summary() == "T>x");
}

TEST_CASE("a label cell may hold a list, a number or a boolean") {
  CHECK(read_one(
            "a.csv",
            "text,label\na,\"['x', 'y']\"\nb,\"[\"\"p|q\"\",2]\"\nc,[]\nd,1.0\ne,[odd]\nf,TRUE\n")
            .summary() == "a>x,y; b>p|q,2; c; d>1; e>odd; f>TRUE");
}

TEST_CASE("columns are chosen by what they hold, and a doubt shows the options to pass") {
  CHECK(*read_one("a.csv", "Review,Sentiment\na,x\n").records.at(0).taken ==
        ColumnNames{{"text", "Review"}, {"label", "Sentiment"}});
  CHECK_HAS(read_one("a.csv", "text,label\n,x\na,y\n").notes,
            "1 row has no text, the first on line 2");
  CHECK_HAS(read_one("a.csv", "text,label\n").notes, "holds no documents");
  const std::string rows = "\nsome words,x\nmore words,y\nlast words,x\n";
  CHECK_HAS(read_one("a.csv", "what was said,kind" + rows).error,
            "cannot tell whether 'what was said, kind' is a header");
  CHECK(read_one("a.csv", "story,kind" + rows).summary() ==
        "some words>x; more words>y; last words>x");
  CHECK(read_one("a.csv", "0,1" + rows).records.size() == 3);
  CHECK_HAS(read_one("a.csv", "text,year\na,2020\nb,2021\nc,2020\n").error,
            "cannot tell which is the label");
  CHECK_HAS(read_one("a.csv", "text,label" + rows, {{"text", "body"}}).error,
            "--text body names no column");
  CHECK_HAS(read_one("a.csv", "body,message,label\na,b,x\n").error,
            "pass one of --text body, --text message");
}

TEST_CASE("a first row that is a document is never lost as a header") {
  const std::string rows = "ham\tsee you\nspam\twin now\nham\ton my way\n";
  CHECK(read_one("sms", rows).summary() == "see you>ham; win now>spam; on my way>ham");
  CHECK(read_one("sms", rows, {{"text", "2"}, {"label", "1"}}).records.size() == 3);
  CHECK(read_one("a.csv", "image,a boat\ntext,a poem\nimage,a cat\ntext,a note\n").records.size() ==
        4);
  CHECK(read_one("sms", rows, label_then_text).summary() ==
        "see you>ham; win now>spam; on my way>ham");
  CHECK(read_one("a.csv", "x;'a; ''b'''\ny;c\ny;d\n", label_then_text).summary() ==
        "a; 'b'>x; c>y; d>y");
}

TEST_CASE("text is UTF-8, or what its BOM or the option says") {
  const std::u16string_view wide = u"\uFEFFtext\tlabel\r\ncafé 😀\tx\r\n";
  const std::string utf16(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  CHECK(read_one("a.txt", utf16, {{"encoding", "latin1"}}).summary() == "café 😀>x");
  CHECK(reading::decode(trickle(utf16, 1), "").rest() == "text\tlabel\r\ncafé 😀\tx\r\n");
  CHECK_HAS(read_one("a.txt", utf16.substr(2)).error, "pass --encoding utf-16le");
  CHECK_HAS(read_one("a.txt", utf16 + "x").error, "a.txt:3: these bytes are not UTF-16");

  const std::string latin1 = "text,label\n" + repeated("plain,x\n", 20'000) + "caf\xE9,y\n";
  CHECK_HAS(
      read_one("a.csv", latin1).error,
      "a.csv:20002: expected UTF-8, found other bytes; name the file's encoding with --encoding");
  CHECK(read_one("a.csv", latin1, {{"encoding", "latin1"}}).records.back().text == "café");
  CHECK_HAS(read_one("a.csv", "text,label\na,\xC3").error, "a.csv:2: expected UTF-8");
  CHECK_HAS(read_one("a.csv", "", {{"encoding", "runes"}}).error, "--encoding: expected a name");
  CHECK(read_one("a.csv", "text,label\na\0b,x\n"s).summary() == "a b>x");
}

TEST_CASE("JSON records read alike as lines, as an array, or under a key") {
  const std::string a =
      R"({"id": 123456789012345678901, "text": "a\u0000}\"", "label": ["x", 2], "n": {"k": [1.5]}})";
  const std::string b = R"({"label": true, "text": "b", "n": null})";
  const std::vector<std::string> forms{a + "\n\n" + b, "[\n" + a + ",\n" + b + "]",
                                       "{\"v\": 1, \"data\": [" + a + ",\n\n" + b + "]}\n"};
  for (const std::string& content : forms) {
    const Reading read = read_one("export", content);
    CHECK(read.summary() == "123456789012345678901=a }\">x,2; b>true");
    REQUIRE(read.records.size() == 2);
    CHECK(read.records[0].meta == R"({"n":{"k":[1.5]}})");
    CHECK(read.records[1].line == 3);
  }
}

TEST_CASE("a key may first appear late in a JSON file") {
  const Reading read = read_one(
      "a.jsonl", repeated(R"({"text":"a","label":"x"})", 300) + R"({"text":"b","by":"me"})");
  REQUIRE(read.records.size() == 301);
  CHECK(read.records.back().meta == R"({"by":"me"})");
}

TEST_CASE("broken JSON is refused with its line") {
  const std::string good = "{\"text\": \"a\", \"label\": \"x\"}\n";
  for (const std::string bad :
       {R"({"text": "b")", R"({"text" "b"})", R"({"text": "b", "n": tru})",
        R"({"text": "b", "n": [1,,]})", R"({"text": "b", "label": {"a": 2}})",
        R"({"text": "\ud800"})", R"("b")", R"([{"text": "b"})"}) {
    CAPTURE(bad);
    CHECK_HAS(read_one("a.jsonl", good + bad).error, "a.jsonl:2: ");
  }
}

TEST_CASE("fastText labels may stand anywhere in a line") {
  CHECK(
      read_one("a.txt", "__label__x __label__y some words\r\n\nmore __label__z a__label__b\nnone\n")
          .summary() == "some words>x,y; more a__label__b>z; none");
  CHECK(read_one("a.txt", "__label__x\u00A0a\r__label__y b\r").summary() == "a>x; b>y");
}

TEST_CASE("Reuters stories get their ModApte split and plain text") {
  const std::string sgml = R"(<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" OLDID="9" NEWID="1"><DATE>1-MAY</DATE>
<TOPICS><D>x</D><D>y</D><D>x</D></TOPICS><PLACES><D>peru</D></PLACES>
<TEXT>&#2;<TITLE>A &lt;B></TITLE><BODY>R&amp;D & caf)"
                           "\xE9"
                           R"(&#3;</BODY></TEXT></REUTERS>
<REUTERS TOPICS="YES" LEWISSPLIT="TEST" NEWID="2"><TEXT TYPE="UNPROC">&#2;raw</TEXT></REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TRAIN" NEWID="3"></REUTERS>
)";
  const Reading read = read_one("a.sgm", sgml);
  CHECK(read.summary() == "train:1=R&D & café>x,y; test:2=raw; unused:3=");
  CHECK(read.records.at(0).title == "A <B>");
  CHECK(read.records.at(0).meta == R"({"date":"1-MAY","oldid":"9","places":["peru"]})");
  CHECK_HAS(read_one("a.sgm", sgml.substr(0, sgml.size() - 5)).error,
            "a.sgm:6: the story that starts here has no");
}

TEST_CASE("to predict, plain text is a document per line, blank ones included") {
  const Reading read = read_one("a.txt", "Hello, question\n\none, two, three\r\nfour",
                                {{"split", "test"}}, Purpose::predict);
  CHECK(read.summary() == "Hello, question; ; one, two, three; four");
  CHECK(read.records.at(3).line == 4);
  CHECK(*read.records.at(3).columns == reading::Cells{"text"});
  CHECK(read.records.at(3).cells == reading::Cells{"four"});
  CHECK(read_one("a", "Hello, text\n", {}, Purpose::predict).summary() == "Hello, text");
  CHECK_HAS(read_one("a.txt", "one\ntwo\n").error, "found plain text with no labels");
  CHECK(read_one("a.txt", "one\n\ntwo\n", {{"format", "lines"}}).summary() == "one; two");
}

TEST_CASE("to predict, a table needs no labels and its row is handed back") {
  const Reading read = read_one("a", "When;Text\nMay;a b\n", {}, Purpose::predict);
  CHECK(read.summary() == "a b");
  CHECK(*read.records.at(0).columns == reading::Cells{"When", "Text"});
  CHECK(read.records.at(0).cells == reading::Cells{"May", "a b"});
  CHECK(read_one("a.csv", "text\na, b\n\"c\"\n", {}, Purpose::predict).summary() == "a, b; c");
}

TEST_CASE("a document of 50 MB is read") {
  const std::string text = repeated("some words", 5'000'000);
  const Reading read = read_one("a.csv", "label,text\nx,\"" + text + "\"\n");
  CHECK((read.records.at(0).text == text));
}

TEST_CASE("input past a limit is refused") {
  reading::Input endless(
      "endless", [](char* to, std::size_t room) { return std::fill_n(to, room, 'a') - to; });
  CHECK_THROWS_WITH(endless.next_line('\n'),
                    doctest::Contains("endless:1: a document may take 100 MB"));
  CHECK_HAS(read_one("a.csv", "text,label\n" + repeated(",", 20'000)).error,
            "a.csv:2: a row may have 16384 fields");
  CHECK_HAS(read_one("a.json", "{\"a\":" + repeated("[", 100'000)).error, "nests at most 100 deep");
}
