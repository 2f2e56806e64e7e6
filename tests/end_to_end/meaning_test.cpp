#include <doctest/doctest.h>

#include "base/random.h"
#include "end_to_end/embeddable.h"
#include "support/encoders.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// s.db has 300 labelled and 100 unlabelled texts. A text's category is its commoner letter, a or
/// b. Stop words hide both from the terms, so only the tiny encoder can tell.
struct HiddenLetters : Embeddable {
  HiddenLetters() : Embeddable(1) {
    Random random(3);
    std::string csv = "id,split,text,label\n";
    for (int i = 0; i < 400; ++i) {
      const std::uint32_t category = random.below(2);
      std::string text;
      for (int word = 0; word < 9; ++word)
        text += {word < 4 ? "ab"[category] : "cde"[random.below(3)], ' '};
      csv += fmt::format("k{},{},{}x{},{}\n", i,
                         i < 200   ? "train"
                         : i < 300 ? "test"
                                   : "unlabelled",
                         text, i, i < 300 ? (category == 0 ? "first" : "second") : "");
    }
    write("s.csv", csv);
    write("stop.txt", "a\nb\n");
    ok("rm s.db && fstore ingest s.db s.csv --stopwords stop.txt");
  }

  double accuracy(const std::string& options) const {
    return rows("train s.db " + options).at(0).at("accuracy").number;
  }

  std::string model_bytes() const { return sql("s.db", "SELECT hex(fs_model('default'))"); }
};

}  // namespace

TEST_CASE("a model learns from an encoder what its terms cannot see, in every interface") {
  const HiddenLetters here;
  CHECK(here.accuracy("") < 0.7);
  CHECK(here.accuracy("--encoder tiny") > 0.95);
  const std::string bytes = here.model_bytes();
  here.ok("fstore train s.db --encoder tiny --threads 1");
  CHECK((here.model_bytes() == bytes));
  here.ok("fstore check s.db && fstore verify s.db && fstore audit s.db");
  CHECK(here.rows("eval s.db --folds 3").at(0).at("accuracy").number > 0.95);

  // Stored vectors and fresh ones give the same scores.
  CHECK(here.sql("s.db", R"(
      SELECT count(*) FROM predictions AS p JOIN documents AS d ON id = document_id
      JOIN fs_classify('default', d.text) AS c ON c.category = p.category
      WHERE abs(c.score - p.score) > 1e-9)") == "0");
  CHECK(here.sql("s.db", R"(
      SELECT fs_predict(fs_fit(text, category, '{"encoder": "tiny"}'), 'b b b b c d')
      FROM documents JOIN labels ON document_id = id)") == "second");
  CHECK(here.rows("predict s.db", " \n").at(0).at("labels").items.empty());

  double sum = 0;
  std::map<std::string, int> kinds;
  const auto causes = here.rows("explain s.db 'a a a a c d e c d'");
  for (const JsonRow& cause : causes) {
    sum += cause.at("contribution").number;
    ++kinds[cause.at("kind").text];
    if (cause.at("kind").text == "similar") CHECK(cause.at("term").text == "first");
  }
  CHECK(sum == doctest::Approx(causes.at(0).at("score").number));
  CHECK(kinds["encoder"] == 1);
  CHECK(kinds["similar"] == 3);
}

TEST_CASE("a model finds its encoder after a move, refuses other files, and can carry its own") {
  const HiddenLetters here;
  here.ok("fstore train s.db --encoder tiny");
  const std::string answer = here.ok("fstore predict s.db --json", "b b b c\n").out;
  here.ok("fstore export s.db -o bare.db && fstore export s.db -o whole.db --with-encoder");
  CHECK(here.ok("fstore predict bare.db --json", "b b b c\n").out == answer);

  here.ok("mv tiny moved");
  CHECK(contains(here.refusal("predict bare.db", "b\n"), "where it is now"));
  CHECK(here.ok("fstore predict whole.db --json", "b b b c\n").out == answer);
  here.ok("fstore embed bare.db --encoder moved");
  CHECK(here.ok("fstore predict bare.db --json", "b b b c\n").out == answer);

  here.ok("cp s.db followed.db && fstore embed followed.db --encoder moved");
  here.ok("fstore verify followed.db && fstore retrain followed.db --model default");

  here.write_encoder("tiny", {.layers = 3});
  CHECK(contains(here.refusal("predict s.db", "b\n"), "have changed"));
  CHECK(contains(here.refusal("train s.db --encoder tiny"), "have changed"));
}

TEST_CASE("nothing of the test split reaches a model, even as an unlabelled copy") {
  const HiddenLetters here;
  here.plain("DELETE FROM documents WHERE split = 'train' AND id > 30");
  here.ok("fstore train s.db --encoder tiny");
  const std::string bytes = here.model_bytes();
  here.plain(R"(
      UPDATE documents SET text = text || ' e' WHERE split = 'test';
      INSERT INTO documents (key, split, text) VALUES ('bare', 'test', 'a b a b');
      INSERT INTO documents (key, split, text)
        SELECT 'copy' || id, 'unlabelled', upper(text) FROM documents WHERE split = 'test')");
  here.ok("fstore train s.db --encoder tiny");
  CHECK((here.model_bytes() == bytes));

  // A new unlabelled text does reach it, but does not make the stored model stale.
  here.plain("INSERT INTO documents (key, split, text) VALUES ('new', 'unlabelled', 'a a d')");
  CHECK(!contains(here.ok("fstore predict s.db", "a\n").err, "older"));
  CHECK(here.run("fstore verify s.db --json").rows().at(1).at("status").text == "data changed");
  here.ok("fstore train s.db --encoder tiny");
  CHECK((here.model_bytes() != bytes));
  CHECK(contains(here.ok("fstore remove s.db new").err, "learnt from what was removed"));
  CHECK(here.rows("retrain s.db").size() == 1);

  // The model has seen this text, which now joins the test split.
  here.plain(
      "UPDATE documents SET split = 'test' WHERE key = 'k399';"
      "INSERT INTO labels SELECT id, 'first' FROM documents WHERE key = 'k399'");
  CHECK(here.rows("retrain s.db").size() == 1);
}

TEST_CASE("train names what its test split cannot show, and counts copies once") {
  const Workspace here;
  const auto train = [&](int copies) {
    std::string csv = "split,text,label\ntrain,rare thing,rare\n";
    for (int i = 0; i < 40 * copies; ++i) {
      csv += fmt::format("{},{} w{},{}\n", i % 40 < 20 ? "train" : "test",
                         i % 2 == 0 ? "cat" : "dog", i % 40, i % 2 == 0 ? "a" : "b");
    }
    here.write("s.csv", csv);
    return here.ok("rm -f s.db && fstore ingest s.db s.csv >&2 && fstore train s.db --json");
  };
  const Outcome once = train(1);
  CHECK(contains(once.err, "documents to test on: rare"));
  const JsonRow repeated = train(5).rows().at(0);
  CHECK(repeated.at("documents").number == 100);
  CHECK(repeated.at("micro_f1_low").number ==
        doctest::Approx(once.rows().at(0).at("micro_f1_low").number));
}

TEST_CASE("a store with no labels takes its first ones from a file") {
  const Workspace here;
  const std::string sample = shell_word(source_path("tools/sample/support.csv"));
  here.ok("fstore ingest s.db --label none " + sample);
  here.ok("fstore ingest s.db --update --label label " + sample);
  CHECK(here.plain_sql("s.db", "SELECT count(*) FROM labels") == "240");
}

TEST_CASE("with few labels, train suggests an encoder for the texts' language") {
  const Workspace here;
  ingest_sample(here);
  CHECK(contains(here.ok("fstore train s.db").err, "--encoder english"));
  here.plain_sql(
      "s.db",
      "UPDATE documents SET text = char(3585 + id % 41, 3634, 3585 + id % 43, 3585 + id % 37)");
  CHECK(contains(here.ok("fstore train s.db").err, "--encoder multilingual"));
}

TEST_CASE("a view gives vectors of any length as blobs or JSON, and useless ones get no weight") {
  const SyntheticStore here({.documents = 1200});
  const auto accuracy = [&](const std::string& options) {
    return here.rows("train s.db " + options).at(0).at("accuracy").number;
  };
  here.plain_sql("s.db", R"(
      CREATE TABLE telling AS SELECT document_id, json_array(
        category = 'c0', category = 'c1', category = 'c2', category = 'c3', 7) AS vector FROM labels;
      CREATE TABLE noise AS SELECT id AS document_id, json_array(
        id * 7919 % 101, id * id % 97, id * id * id % 89) AS vector FROM documents)");
  const double plain = accuracy("");
  REQUIRE(plain < 0.99);
  CHECK(accuracy("--vectors noise") > plain - 0.011);
  CHECK(accuracy("--vectors telling") == 1);
  CHECK(contains(here.refusal("predict s.db", "a\n"), "the view 'telling'"));
  here.ok("fstore predict s.db --split test && fstore explain s.db --document 4");
  here.ok("fstore verify s.db && fstore report s.db -o r.html");

  for (const auto& [vector, cause] :
       std::map<std::string, std::string>{{"NULL", "lacks"},
                                          {"'[1, 2]'", "one length"},
                                          {"x'00'", "one length"},
                                          {"'[1,2,3,4,\"a\"]'", "finite"},
                                          {"'nonsense'", "JSON"}}) {
    here.plain_sql("s.db",
                   fmt::format("UPDATE telling SET vector = {} WHERE document_id = 2", vector));
    const std::string error = here.refusal("train s.db --vectors telling");
    CHECK_MESSAGE(contains(error, cause), error);
  }
  CHECK(contains(here.ok("fstore predict s.db --split test --where 'id > 9'").err, "older"));
  here.plain_sql("s.db", "DROP TABLE telling");
  CHECK(here.run("fstore eval s.db").status == 1);
}

TEST_CASE("a file of categories means the same however it is saved") {
  const Workspace here;
  ingest_sample(here);
  const auto options = [&](const std::string& name, const std::string& text) {
    here.write(name, text);
    here.ok("fstore train s.db --categories " + name);
    return here.plain_sql("s.db", "SELECT options ->> 'categories' FROM runs WHERE kind = 'model'");
  };
  const std::string expected = R"({"billing":"money, fees","praise":"thanks, bravo"})";
  CHECK(options("a.txt", "Billing: money, fees\n\npraise: thanks, bravo\n") == expected);
  CHECK(options("b.csv",
                "\xEF\xBB\xBFOur list,\r\nName,Description\r\nBilling,\"money, fees\"\r\n,\r\n"
                "praise,\"thanks, bravo\"") == expected);
  CHECK(options("c.csv", "category;description\nBilling;money, fees\npraise;thanks, bravo\n") ==
        expected);
  CHECK(options("d.tsv", "Billing\tmoney, fees\npraise\tthanks, bravo\n") == expected);
  CHECK(
      options("g.csv", "id,Topic,What it covers\n1,Billing,money, fees\n2,praise,thanks, bravo") ==
      expected);
  CHECK(options("h.md", "# Ours\n- Billing：money, fees\n- praise：thanks, bravo") == expected);
  CHECK(options("e.json", expected) == expected);

  // Billing is the label billing, and praise is learnt from its description.
  CHECK(here.plain_sql("s.db", "SELECT categories FROM models") == "5");
  CHECK(here.sql("s.db", "SELECT fs_predict('default', 'bravo')") == "praise");
  here.ok("rm e.json && fstore verify s.db && fstore export s.db -o m.db");
  here.ok("fstore eval s.db --folds 3 && fstore audit s.db && fstore report s.db -o r.html");

  CHECK(options("f.txt", "Food, drink\nsport\ntravel\n") ==
        R"({"Food, drink":"","sport":"","travel":""})");
  CHECK(options("i.txt", "art, sport, travel\n") == R"({"art":"","sport":"","travel":""})");
  here.write("latin.txt", "caf\xE9\ntea\n");
  CHECK(contains(here.refusal("train s.db --categories latin.txt"), "as UTF-8"));
  here.write("empty.txt", "\n");
  CHECK(contains(here.refusal("train s.db --categories empty.txt"), "one to a line"));
  CHECK(contains(here.refusal("train s.db --categories '[7]'"), "give a description"));
}

TEST_CASE("with no label at all, names give a first model of unknown accuracy" *
          needs_encoder("all-MiniLM-L6-v2")) {
  const Workspace here;
  here.ok("fstore ingest s.db --label none " + shell_word(source_path("tools/sample/support.csv")));
  here.write("names.txt", "account\nbilling\ndelivery\nfault: a broken product\n");
  const Outcome trained = here.ok("fstore train s.db --encoder english --categories names.txt");
  CHECK(contains(trained.err, "accuracy is unknown"));
  CHECK(contains(trained.out, "unknown"));
  CHECK(std::stod(here.sql("s.db",
                           "SELECT avg(fs_predict('default', text) = meta ->> 'label') FROM "
                           "documents")) > 0.8);
  here.ok("fstore verify s.db && fstore audit s.db --kind next && fstore report s.db -o r.html");
  for (const char* part : {"<strong>unknown</strong>", "probabilities are rough", "example yet"})
    CHECK_MESSAGE(contains(read_file(here.path("r.html")), part), part);

  here.plain_sql(
      "s.db",
      "UPDATE documents SET split = 'test' WHERE id < 60;"
      "INSERT INTO labels SELECT id, upper(meta ->> 'label') FROM documents WHERE id < 60");
  CHECK(
      here.rows("train s.db --encoder english --categories names.txt").at(0).at("accuracy").number >
      0.8);
}

TEST_CASE("only train's own option may download an encoder") {
  const HiddenLetters here;
  here.ok("fstore train s.db --encoder tiny");
  here.plain(
      "UPDATE runs SET options = json_set(options, '$.encoder', 'owner/model') "
      "WHERE kind = 'model'");
  // A download makes the cache's folder, and then fails at this endpoint without connecting.
  const auto tries_download = [&](const std::string& arguments) {
    CHECK(here.run("HF_HUB_OFFLINE=0 HF_ENDPOINT=none://hub HF_HUB_CACHE=cache fstore " + arguments)
              .status == 1);
    return std::filesystem::exists(here.path("cache"));
  };
  CHECK(!tries_download("retrain s.db --model default"));
  CHECK(!tries_download("verify s.db"));
  CHECK(!tries_download("eval s.db --folds 2"));
  CHECK(!tries_download(
      R"(sql s.db "SELECT fs_fit(text, id % 2, '{\"encoder\": \"owner/model\"}') FROM documents")"));
  CHECK(tries_download("train s.db --encoder owner/model"));
}
