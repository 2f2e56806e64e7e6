// The rules by which ingest and refresh keep splits, labels and meta.

#include <doctest/doctest.h>

#include "base/error.h"
#include "support/command.h"
#include "text/dataset.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

struct Collection : Workspace {
  /// Returns its messages.
  std::string ingest(const std::string& content, const std::string& options = "") const {
    const std::string file = content.starts_with('{') ? "in.jsonl" : "in.csv";
    write(file, content);
    return ok(fmt::format("fstore ingest s.db {} {} && fstore check s.db", file, options)).err;
  }

  std::string ask(const std::string& query) const { return plain_sql("s.db", query); }

  void edit(const std::string& script) const {
    ask(script);
    ok("fstore check s.db");
  }

  std::string labels() const {
    return ask(
        "SELECT group_concat(key || '=' || category, ' ') FROM "
        "(SELECT * FROM documents JOIN labels ON document_id = id ORDER BY key, category)");
  }

  std::string metas() const { return ask("SELECT meta FROM documents ORDER BY id"); }

  /// The store `multi.db` that the release of format 1 made of topics.csv, or its `single.db`.
  void use_released(const std::string& name) const {
    ok(fmt::format("tar --extract --no-same-owner --file {0} ./{1} && mv {1} s.db",
                   shell_word(source_path("tests/fixtures/format-1.tar.xz")), name));
  }
};

/// The row's template gets the numbers from 1 to `count`.
std::string rows_of(std::string_view row, int count) {
  std::string rows;
  for (int i = 1; i <= count; ++i) rows += fmt::format(fmt::runtime(row), i) + '\n';
  return rows;
}

std::uint64_t normalised(std::string_view text) { return hash_normalised({"", text}); }

}  // namespace

TEST_CASE("rows whose flags are all 0 are examples of no category, and stay so") {
  const Collection here;
  const std::string csv = "id,text,rude,spam\n" + rows_of("r{0},you fool {0},1,0", 30) +
                          rows_of("s{0},cheap pills {0},0,1", 30) +
                          rows_of("n{0},thank you kindly {0},0,0", 30);
  const std::string negatives =
      "SELECT count(*), sum(split = 'train') > 0, sum(split = 'test') > 0 FROM documents "
      "WHERE split <> 'unlabelled' AND id NOT IN (SELECT document_id FROM labels)";
  CHECK(contains(here.ingest(csv, "--label rude,spam"), "30 documents with no label"));
  CHECK(here.ask(negatives) == "30|1|1");
  here.ok("fstore train s.db");
  CHECK(here.rows("predict s.db", "thank you kindly")[0]["labels"].items.empty());

  here.edit("UPDATE documents SET text = text || '!'; UPDATE documents SET split = NULL");
  here.ingest(csv, "--label rude,spam");
  here.ok("fstore check s.db --rebuild");
  CHECK(here.ask(negatives) == "30|1|1");

  const std::string state = "SELECT split = 'unlabelled', no_category FROM documents WHERE id = 90";
  here.edit("INSERT INTO labels VALUES (90, 'rude')");
  CHECK(here.ask(state) == "0|0");
  here.edit("DELETE FROM labels WHERE document_id = 90");
  CHECK(here.ask(state) == "1|0");
  here.edit("UPDATE documents SET no_category = 1 WHERE id = 90");
  CHECK(here.ask(state) == "0|1");

  here.ok("fstore export s.db -o all.jsonl && rm s.db && fstore ingest s.db all.jsonl");
  CHECK(here.ask(negatives) == "30|1|1");
  CHECK(here.ask("SELECT count(meta) FROM documents") == "0");
  here.edit("UPDATE documents SET split = 'unlabelled' WHERE id = 90");
  CHECK(here.ask(state) == "1|0");
}

TEST_CASE("an update can say that a document is in no category") {
  const Collection here;
  const std::string header = "id,text,rude,spam\n1,fool,1,0\n2,pills,0,1\n";
  here.ingest(header + "3,thanks,,\n4,hello,1,0\n", "--label rude,spam");
  here.ingest(header + "3,thanks,0,0\n4,hello,0,0\n", "--label rude,spam --update");
  CHECK(here.labels() == "1=rude 2=spam");
  CHECK(here.ask("SELECT count(*) FROM documents WHERE no_category AND split <> 'unlabelled'") ==
        "2");
}

TEST_CASE("a flag changes only its own category, and only if its cell is filled") {
  const Collection here;
  const std::string first = "id,text,rude,spam\n1,fool pills,1,1\n2,thanks,0,0\n3,buy now,0,1\n";
  here.ingest(first, "--label rude,spam");
  here.ingest("id,rude,spam\n1,1,\n3,0,\n", "--update");
  CHECK(here.labels() == "1=rude 1=spam 3=spam");
  here.ingest("id,threat,ad\n1,0,0\n2,1,0\n3,0,1\n", "--update --label threat,ad");
  CHECK(here.labels() == "1=rude 1=spam 2=threat 3=ad 3=spam");
  here.ingest("id,rude,spam\n1,0,0\n3,,0\n", "--update --label rude,spam");
  CHECK(here.labels() == "2=threat 3=ad");
  CHECK(here.ask("SELECT key FROM documents WHERE no_category") == "1");
  here.ingest(first, "--update");
  here.ingest("id,rude,spam\n1,1,\n", "--update");
  CHECK(here.labels() == "2=threat 3=ad");
}

TEST_CASE("blank labels are negatives only if a real share of documents have several labels") {
  for (const int several : {1, 2, 10}) {
    const Collection here;
    here.ingest("text,label,split\n" + rows_of("one {0},a,train", 60) +
                rows_of("both {0},a|b,train", several) + rows_of("blank {0},,train", 5));
    CHECK(here.ask("SELECT sum(no_category) FROM documents") == (several == 10 ? "5" : "0"));
  }
}

TEST_CASE("copies may differ in case, spacing, punctuation and Unicode form, and in nothing else") {
  CHECK(normalised("Caf\u00e9 au lait") == normalised(" CAFE\u0301\u00a0au\r\n  \uff4cait"));
  CHECK(normalised("KIRIK \u0130ade") == normalised("k\u0131r\u0131k iade"));
  CHECK(normalised("Caf\u00e9") != normalised("Cafe"));
  CHECK(normalised("refund") == normalised("refund?"));
  CHECK(normalised("C#") != normalised("C++"));
  // Stores hold this hash, so it may never change.
  CHECK(normalised("A b") == hash_text({"", "ab"}));
}

TEST_CASE("a dataset groups copies, and its digest still tells them apart") {
  const auto dataset = [](const std::vector<Text>& texts) {
    return dataset_of(texts, Labels::of(std::vector<std::vector<std::string>>(texts.size())));
  };
  const auto first = dataset({{"", "Box lost"}, {"", "box  LOST"}, {"", "late"}});
  const auto second = dataset({{"", "Box lost"}, {"", "box  LOST"}, {"", "Late"}});
  CHECK(first->text_hashes[0] == first->text_hashes[1]);
  CHECK(first->text_hashes[0] != first->text_hashes[2]);
  CHECK(first->digest() != second->digest());
  CHECK(count_copies(*subset(first, {0}), *second) == 2);
}

TEST_CASE("copies share a split, however they arrive") {
  const Collection here;
  here.ingest("id,text,label\n" + rows_of("a{0},box {0} lost,x", 60) +
              rows_of("b{0},Box  {0} LOST,y", 60));
  here.ingest("id,text,label,split\n" + rows_of("c{0},BOX {0} lost,x,", 70) +
              rows_of("d{0},box 6{0} lost,x,test", 9));
  const std::string first = "SELECT group_concat(split) FROM documents WHERE id <= 199";
  const std::string before = here.ask(first);
  here.edit(
      "INSERT INTO documents (text) SELECT upper(text) || ' ' FROM documents;"
      "INSERT INTO labels SELECT id, 'x' FROM documents WHERE key IS NULL");
  CHECK(here.ask(first) == before);
  const std::string splits =
      "SELECT count(DISTINCT split) AS splits FROM documents "
      "GROUP BY lower(replace(text, ' ', ''))";
  CHECK(here.ask("SELECT count(*), max(splits) FROM (" + splits + ")") == "70|1");
}

TEST_CASE("in an upgraded store, a new copy joins the stored text") {
  const Collection here;
  here.use_released("single.db");
  here.ask("UPDATE documents SET split = iif(id % 2, 'train', 'test')");
  const std::string copies =
      here.ok("sqlite3 -csv -header s.db \"SELECT 'copy' || id AS id, title, upper(text) AS text, "
              "'billing' AS label FROM documents WHERE text IN "
              "(SELECT text FROM documents GROUP BY lower(text) HAVING count(*) = 1) LIMIT 40\"")
          .out;
  here.ingest(copies, "--id id --text text --label label");
  CHECK(here.ask("SELECT sum(a.split = b.split) FROM documents AS a "
                 "JOIN documents AS b ON b.key = 'copy' || a.id") == "40");
}

TEST_CASE("every category gets training documents, and no stored document moves") {
  const Collection here;
  here.ingest("text,label\n" + rows_of("Rent Transfer,bank", 30) + rows_of("only {0},c{0}", 40));
  CHECK(here.ask("SELECT DISTINCT split FROM documents") == "train");
  here.ingest("text,label\n" + rows_of("more {0},c{0}", 40));
  const std::string tested = "SELECT group_concat(id) FROM documents WHERE split = 'test'";
  const std::string before = here.ask(tested);
  CHECK(before != "");
  here.edit("UPDATE labels SET category = 'new' WHERE document_id > 70");
  CHECK(here.ask(tested) == before);
}

TEST_CASE("train counts the test texts that copy a training text") {
  const Collection here;
  here.ingest(
      "split,text,label\ntrain,box lost,a\ntrain,pay me,b\ntest,Box  lost,a\ntest,PAY ME,b\n"
      "test,pay us,b\n");
  CHECK(contains(here.ok("fstore train s.db").err, "2 test texts are copies"));
}

TEST_CASE("meta is typed by column") {
  const Collection here;
  here.ingest(
      "text,label,votes,code,tweet,country,price\n"
      "a,x,NA,12,5,NA,1.50\nb,x,2,007,1234567890123456789,FR,N/A\nc,y,10,N/A,6,1,-2e-05\n",
      "--text text --label label");
  CHECK(here.metas() ==
        R"({"votes":null,"code":"12","tweet":"5","country":"NA","price":1.50}
{"votes":2,"code":"007","tweet":"1234567890123456789","country":"FR","price":null}
{"votes":10,"code":null,"tweet":"6","country":"1","price":-2e-05})");
  CHECK(here.ask("SELECT text FROM documents WHERE meta ->> 'votes' > 5") == "c");

  const std::string before = here.metas();
  here.ok("fstore export s.db -o all.jsonl && rm s.db && fstore ingest s.db all.jsonl");
  CHECK(here.metas() == replace_all(before, "1.50", "1.5"));
}

TEST_CASE("a stray word leaves the numbers of its column numbers") {
  const Collection here;
  here.ingest("text,label,n\na,x,unknown\nb,x,2\nc,y,10\n", "--text text --label label");
  here.ingest("text,label,n\nd,y,many\n");
  CHECK(here.ask("SELECT typeof(meta ->> 'n') FROM documents") == "text\ninteger\ninteger\ntext");
  CHECK(here.ask("SELECT text FROM documents WHERE meta ->> 'n' < 5") == "b");
}

TEST_CASE("texts that differ in punctuation are copies, unless it is an emoticon's") {
  const Collection here;
  here.ingest("id,text,label\n1,It's late.,x\n2,“It’s late”!,x\n3,late :),y\n4,late :(,x\n");
  CHECK(here.ask("SELECT min(key) FROM documents GROUP BY copy_hash ORDER BY 1") == "1\n3\n4");
}

TEST_CASE("a column of meta has one type, whichever file comes first") {
  const Collection here;
  here.ingest("text,label,zip,code,n\na,x,1.50,007,NA\n", "--text text --label label");
  CHECK(contains(here.ingest("text,label,zip,code,n\nb,x,02134,12,3\n"), "\"zip\""));
  CHECK(here.metas() == R"({"zip":"1.50","code":"007","n":null}
{"zip":"02134","code":"12","n":3})");
}

TEST_CASE("an upgrade types meta, and the source file then changes nothing") {
  const Collection here;
  here.use_released("multi.db");
  here.ok("fstore check s.db");
  CHECK(here.ask("SELECT meta FROM documents WHERE key = '1'") == R"({"votes":11,"code":"030"})");
  const std::string before = read_file(here.path("s.db"));
  for (const std::string options : {"", "--update"}) {
    here.ingest(read_file(source_path("tests/fixtures/topics.csv")), options);
    CHECK((read_file(here.path("s.db")) == before));
  }
}

TEST_CASE("JSONB in meta is exported, updated and printed as JSON") {
  const Collection here;
  here.ingest("id,text,label\n1,cats purr,cat\n2,dogs bark,dog\n");
  here.ok("fstore train s.db");
  // SQLite's jsonb() wrote these bytes, partly from JSON5. The second blob is cut short.
  here.ask(
      "UPDATE documents SET meta = iif(id = 1, x'"
      "CC68176E44307831301778262E35276279C90E69745C277320226D65225C7832314774616773CB0E0100652D"
      "312E35653348615C6E62476C6F6E67C720612074657874206F66206D6F7265207468616E20656C6576656E20"
      "62797465733A7261778A7361792022686922"
      "', x'CC40176E')");
  const std::string json =
      R"({"n":16,"x":0.5,"by":"it's \"me\"\u0021","tags":[true,null,-1.5e3,"a\nb"],)"
      R"("long":"a text of more than eleven bytes","raw":"say \"hi\""})";
  CHECK(contains(here.ok("fstore export s.db --format jsonl").out, json));
  CHECK(
      contains(here.ok("fstore predict s.db --split train --csv").out, "eleven bytes\"\",\"\"raw"));
  here.ingest("id,text,label,n\n1,cats purr,cat,17\n2,dogs bark,dog,1\n", "--update");
  CHECK(here.ask("SELECT meta ->> 'n', meta ->> 'x' FROM documents ORDER BY id") == "17|0.5\n1|");
}

TEST_CASE("a blank or absent cell erases nothing") {
  const Collection here;
  here.ingest("id,title,text,label,n,by\n1,Cats,cats purr,cat,5,me\n2,Dogs,dogs bark,dog,6,you\n");
  here.ingest("id,text,label,n,by\n1,cats mew,,N/A, \n2, ,pup,NA,\n", "--update");
  here.ingest(R"({"id":1,"title":null,"text":"cats mew","label":[],"by":null})", "--update");
  CHECK(here.ask("SELECT title, text, meta FROM documents ORDER BY id") ==
        R"(Cats|cats mew|{"n":5,"by":"me"}
Dogs|dogs bark|{"n":6,"by":"you"})");
  CHECK(here.labels() == "1=cat 2=pup");
}

TEST_CASE("a row that was seen before changes nothing, whatever came between") {
  const Collection here;
  const std::vector<std::string> versions{"id,text,label\n1,cats purr,\n2,dogs bark,dog\n",
                                          "id,text,label\n1,cats purr,cat\n2,dogs yap,pup\n",
                                          "id,text,label\n1,cats mew,kitten\n2,dogs howl,hound\n"};
  for (const std::string& version : versions) here.ingest(version, "--update");
  const std::string before = read_file(here.path("s.db"));
  for (const std::string& version : versions) {
    for (const std::string options : {"", "--update"})
      CHECK(!contains(here.ingest(version, options), "new to the store"));
  }
  CHECK(here.labels() == "1=kitten 2=hound");
  CHECK((read_file(here.path("s.db")) == before));
}

TEST_CASE("a file of ids and labels labels stored documents, and may name no other") {
  const Collection here;
  here.ingest("id,text,label\n1,cats purr,\n2,dogs bark,dog\n3,private,dog\n");
  here.ok("fstore remove s.db 3");
  CHECK(contains(here.ingest("id,label\n1,cat\n3,cat\n", "--update"), "1 row kept out"));
  CHECK(here.labels() == "1=cat 2=dog");
  CHECK(here.ask("SELECT text, split FROM documents WHERE key = '1'") == "cats purr|train");
  here.write("ids.csv", "id,label\n2,pup\n9,cat\n");
  CHECK(contains(here.refusal("ingest s.db ids.csv --update"),
                 ":3: no stored document has the id '9'"));
  here.ingest("id,text,label\n7,owls hoot,owl\n8,,owl\n", "--update");
  CHECK(here.labels() == "1=cat 2=dog 7=owl 8=owl");
}

TEST_CASE("a removed document stays out until it is asked for") {
  const Collection here;
  const std::string csv = "id,text,label\n1,cats purr,cat\n2,secret,dog\n3,twin,dog\n4,twin,dog\n";
  const std::string keys = "SELECT group_concat(key) FROM (SELECT key FROM documents ORDER BY 1)";
  here.ingest(csv);
  here.ingest("id,text,label\n2,a secret,dog\n", "--update");
  here.ok("cp s.db other.db && fstore remove s.db 2 3 && fstore remove other.db 2 3");
  CHECK(here.ask("ATTACH 'other.db' AS other; SELECT count(*) FROM removals "
                 "WHERE hash IN (SELECT hash FROM other.removals)") == "0");
  for (const std::string options : {"", "--update"})
    CHECK(contains(here.ingest(csv, options), "2 rows kept out"));
  here.ingest("id,text,label\n5,A  Secret,dog\n");
  CHECK(here.ask(keys) == "1,4");

  // Another file may use the id, and a text that is still in the store is no secret.
  here.ingest("id,text,label\n2,owls hoot,owl\n6,twin,dog\n");
  here.ingest("id,text,label\n3,twin,dog\n", "--restore-removed");
  CHECK(here.ask(keys) == "1,2,3,4,6");
}
