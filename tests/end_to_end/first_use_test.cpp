// Files and commands as a newcomer brings them.

#include <doctest/doctest.h>

#include "support/command.h"

using namespace fstore::testing;

namespace {

struct Shop : Workspace {
  Shop() {
    ingest_sample(*this);
    ok("fstore train s.db");
  }
};

std::string labels_of(const Workspace& here) {
  return here.plain_sql("s.db",
                        "SELECT group_concat(text || '>' || category, ' ') FROM (SELECT * FROM "
                        "documents JOIN labels ON id = document_id ORDER BY id, category)");
}

}  // namespace

TEST_CASE("a text with no known feature gets no label, however it is asked about") {
  const Shop here;
  const Outcome piped = here.ok("fstore predict s.db --json", "zzz\n\nmy invoice\n");
  CHECK(piped.rows().at(0).at("labels").items.empty());
  CHECK(piped.rows().at(1).at("labels").items.empty());
  CHECK(piped.rows().at(2).at("labels").items.size() == 1);
  CHECK(contains(piped.err, "2 texts have nothing that the model knows"));
  CHECK(here.sql("s.db",
                 "SELECT fs_predict('default', 'zzz') IS NULL, max(assigned), max(probability) = "
                 "1.0 / count(*) FROM fs_classify('default', 'zzz')") == "1|0|1");
  CHECK(here.sql(
            "s.db",
            "SELECT max(abs(contribution)), max(abs(score)) FROM fs_explain('default', 'zzz')") ==
        "0.0|0.0");
  here.ok("fstore ingest s.db - --format lines", "zzz\n");
  CHECK(here.rows("predict s.db --split unlabelled").at(0).at("labels").items.empty());

  // With two features, most training documents have neither, and that is evidence.
  here.ok("fstore select s.db two --limit 2 && fstore train s.db --features two");
  CHECK(here.rows("predict s.db", "zzz\n").at(0).at("labels").items.size() == 1);
}

TEST_CASE("four documents make a model") {
  const Workspace here;
  here.ok("fstore ingest s.db - --split train && fstore train s.db",
          "text,label\nI love it,pos\ngreat product,pos\nI hate it,neg\nterrible product,neg\n");
  CHECK(
      here.sql("s.db", "SELECT fs_predict('default', 'love'), fs_predict('default', 'terrible')") ==
      "pos|neg");
  for (const JsonRow& row : here.rows("top s.db --category neg --length 1 --leans both")) {
    if (row.at("term").text == "love") CHECK(row.at("leans").text == "against");
    if (row.at("term").text == "hate") CHECK(row.at("leans").text == "for");
  }
}

TEST_CASE("the columns named at ingest serve later files") {
  const Workspace here;
  here.write("a.csv", "No,Complaint,Team\n1,late parcel,post\n2,wrong invoice,bills\n");
  here.write("b.csv", "No,Complaint,comment,Team\n3,parcel,invoice,post\n");
  here.ok(
      "fstore ingest s.db a.csv --text 2 --label Team --id No --split train && fstore train s.db");
  CHECK(here.rows("predict s.db a.csv").size() == 2);
  const JsonRow row = here.rows("predict s.db b.csv").at(0);
  CHECK(row.at("id").text == "3");
  CHECK(row.at("labels").items.at(0).text == "post");
  CHECK(here.rows("predict s.db b.csv --text comment").at(0).at("labels").items.at(0).text ==
        "bills");
  here.ok("fstore ingest s.db b.csv");
  CHECK(contains(labels_of(here), "bills parcel>post"));
}

TEST_CASE("labels are read as they were meant") {
  const Workspace here;
  SUBCASE("one-hot columns") {
    here.ok("fstore ingest s.db - --label p,q", "text,p,q\na,1,0\nb,TRUE,x\nc,,1.0\n");
    CHECK(labels_of(here) == "a>p b>p b>q c>q");
  }
  SUBCASE("missing values and slips") {
    const std::string err = here.ok("fstore ingest s.db -",
                                    "text,label\na,#N/A\nb,nan\nc,NA\nd,p\ne,q\nf,\"p, q\"\ng,p.\n")
                                .err;
    CHECK(labels_of(here) == "c>NA d>p e>q f>p, q g>p.");
    for (const char* note : {"took 2 labels", "'NA' is kept", "--label-separator ','", "full stop"})
      CHECK(contains(err, note));
  }
  SUBCASE("a row per label") {
    const std::string csv = "id,text,label\n1,a,p\n1,a,q\n2,b,p\n";
    here.ok("fstore ingest s.db -", csv);
    CHECK(labels_of(here) == "a>p a>q b>p");
    CHECK(here.rows("ingest s.db -", csv).at(0).at("unchanged").number == 2);
  }
  SUBCASE("a key that comes late") {
    std::string lines;
    for (int i = 0; i < 300; ++i) lines += "{\"text\": \"a\"}\n";
    CHECK(contains(here.refusal("ingest s.db -", lines), "which is the label"));
    here.ok("fstore ingest s.db - --label team", lines + R"({"text": "b", "team": "p"})");
    CHECK(labels_of(here) == "b>p");
  }
  SUBCASE("two candidates") {
    CHECK(contains(here.refusal("ingest s.db -", "id,text,label,labels\n1,a,p,q\n"),
                   "--label label, --label labels"));
  }
  SUBCASE("no text") {
    CHECK(contains(here.refusal("ingest s.db -", "text,label\n,p\n ,q\n"), "blank in every row"));
  }
}

TEST_CASE("what is written reads back the same") {
  const Workspace here;
  here.ok("fstore ingest s.db -", "text,label,day\n=1+1,p,Monday\n'tis,q,\n'-5,q,\n");
  here.ok("fstore export s.db -o e.jsonl && fstore ingest j.db e.jsonl");
  const std::string all = "SELECT key, text, meta FROM documents";
  CHECK(here.plain_sql("j.db", all) == here.plain_sql("s.db", all));
  here.ok("fstore sql s.db 'SELECT text, 1 AS label FROM documents' --csv | fstore ingest c.db -");
  CHECK(here.plain_sql("c.db", "SELECT text FROM documents") == "=1+1\n'tis\n'-5");
}

TEST_CASE("slips on the command line lose nothing, and say what to do") {
  const Shop here;
  CHECK(here.rows("predict s.db", "Review, please\nHello, parcel late\n").size() == 2);
  CHECK(here.rows("predict s.db", "id, text\n1, parcel late\n").size() == 1);
  for (const std::string top : {"sep=;\n", "Tickets of May\n\n"})
    CHECK(here.rows("predict s.db", top + "id;text\n7;parcel late\n").at(0).at("id").text == "7");
  CHECK(contains(here.refusal("predict s.db 'I was charged twice'"), "pipe it in"));
  here.write("mine.csv", "mine");
  CHECK(contains(here.refusal("report s.db -o mine.csv"), "not .html"));
  CHECK(contains(here.refusal("export s.db --format jsonl -o mine.csv"), "not .jsonl"));
  CHECK(here.ok("cat mine.csv*").out == "mine");
  for (const std::string query :
       {"contrasting_terms first=account second=", "shared_terms first=account second=",
        "heaviest_terms category=", "novelty_in_sql category="}) {
    CHECK(contains(here.refusal("sql s.db " + query + "biling"), "'biling'"));
    CHECK(here.ok("fstore sql s.db " + query + "Billing").out ==
          here.ok("fstore sql s.db " + query + "billing").out);
  }
  for (const std::string query : {"term_categories", "term_in_context", "term_trend"}) {
    const auto ask = [&](const std::string& term) {
      return here.ok("fstore sql s.db " + query + " term=" + shell_word(term)).out;
    };
    CHECK(ask("Invoice") == ask("invoic"));
    CHECK(ask("I was charged") == ask("i was charg"));
    CHECK(ask("invoice") != ask("zzz"));
  }
}

TEST_CASE("a term's trend reads dates as people write them, and counts those that it cannot") {
  const Workspace here;
  here.write("in.csv",
             "Date,text,label\n"
             "2025-01-31 09:30:00,late parcel one,a\n"
             "2025/1/3,late parcel two,a\n"
             "31-Jan-2025,late parcel three,a\n"
             "3 December 2024,late parcel four,b\n"
             "1/2/2025,late parcel five,b\n"
             "2025-13-01,late parcel six,b\n"
             ",late parcel seven,b\n");
  here.ok("fstore ingest s.db in.csv");
  std::string months;
  for (const auto& row : here.rows("sql s.db term_trend term=parcel"))
    months += row.at("month").text + ": " + row.at("with_term").text + "\n";
  CHECK(months ==
        "2024-12: 1\n2025-01: 3\nnot a date like 2025-01-31: 2\nnothing in the column date: 1\n");
}
