#include <doctest/doctest.h>

#include <csignal>
#include <filesystem>

#include "end_to_end/embeddable.h"
#include "support/encoders.h"

using namespace fstore;
using namespace fstore::testing;

TEST_CASE("embed stores each document's vector as float32, and a second run computes nothing") {
  const Embeddable here;
  CHECK(contains(here.refusal("embed s.db"), "--encoder"));
  CHECK(contains(here.refusal("similar s.db a"), "fstore embed"));
  CHECK(here.embed("--encoder tiny") == 40);
  CHECK(here.right_vectors() == 40);
  const std::vector<float> expected = TinyModel().open().embed(numbered_text(7));
  CHECK(here.bytes_of_vector("k7") ==
        std::string(reinterpret_cast<const char*>(expected.data()), 4 * expected.size()));

  const std::string before = read_file(here.path("s.db"));
  CHECK(here.embed() == 0);
  CHECK(here.embed("--encoder ./tiny/") == 0);
  CHECK((read_file(here.path("s.db")) == before));
}

TEST_CASE("embed resumes after a kill") {
  const Embeddable here(1600);
  const std::string injected = "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=" +
                               shell_word(build_path("tests/libfault_injector.so"));
  const std::string whole =
      here.ok("cp s.db whole.db && " + injected + " fstore embed whole.db --encoder tiny").err;
  const long changes = std::stol(whole.substr(whole.rfind("changes: ") + 9));
  CHECK(here.run(fmt::format("{} FAULT={} FAULT_AT={} fstore embed s.db --encoder tiny", injected,
                             SIGKILL, changes * 2 / 3))
            .status == 128 + SIGKILL);
  here.ok("fstore check s.db");
  const int kept = here.vectors();
  CHECK(kept > 0);
  CHECK(kept < 1600);
  CHECK(here.embed() == 1600 - kept);
  CHECK(here.right_vectors() == 1600);
}

TEST_CASE("an edited text loses its vector at once, and embed computes only what is missing") {
  const Embeddable here;
  here.embed("--encoder tiny");
  here.plain("UPDATE labels SET category = 'new'; UPDATE documents SET split = 'test'");
  CHECK(here.vectors() == 40);
  here.plain(R"(
      UPDATE documents SET text = 'e e e e' WHERE key = 'k1';
      UPDATE documents SET title = 'd' WHERE key = 'k2';
      UPDATE documents SET id = -5 WHERE key = 'k3';
      INSERT OR REPLACE INTO documents (key, text) VALUES ('k4', '');
      DELETE FROM documents WHERE key = 'k5')");
  CHECK(here.vectors() == 35);
  here.write("more.csv", "id,text\nk6,c c c c\nk41,b b b b\n");
  here.ok("fstore ingest s.db more.csv --update");
  CHECK(here.vectors() == 34);
  CHECK(here.embed() == 6);
  CHECK(here.right_vectors() == 40);
  here.ok("fstore check s.db");
}

TEST_CASE("neither a store after remove nor an exported model holds an embedded text's vector") {
  const Embeddable here;
  here.embed("--encoder tiny");
  const std::string removed = here.bytes_of_vector("k9"), kept = here.bytes_of_vector("k10");
  REQUIRE(here.holds("s.db", removed));
  here.ok("fstore remove s.db k9 && fstore check s.db");
  CHECK(!here.holds("s.db", removed));
  CHECK(here.holds("s.db", kept));

  here.ok("fstore train s.db && fstore export s.db --format model --allow-rare-terms -o m.db");
  CHECK(!here.holds("m.db", kept));
  CHECK(here.plain_sql("m.db", "SELECT 1 FROM document_vectors UNION SELECT 1 FROM encoders")
            .empty());
}

TEST_CASE("a store keeps several encoders apart, and refuses other files under one name") {
  const Embeddable here;
  here.embed("--encoder tiny");
  CHECK(here.embed("--encoder other") == 40);
  CHECK(here.right_vectors("tiny") == 40);
  CHECK(here.right_vectors("other") == 40);
  CHECK(contains(here.refusal("similar s.db a"), "several encoders"));
  CHECK(here.rows("similar s.db 'ab b' --encoder other").at(0).at("key").text == "k1");
  CHECK(here.embed("--encoder tiny --replace") == 0);
  CHECK(here.vectors() == 40);

  here.ok("mv tiny moved");
  CHECK(contains(here.refusal("embed s.db"), "where it is now"));
  CHECK(here.embed("--encoder moved") == 0);
  CHECK(here.plain("SELECT DISTINCT encoder FROM embeddings").ends_with("/moved"));

  here.write_encoder("moved", {.layers = 3});
  for (const char* command : {"embed s.db", "embed s.db --encoder moved", "similar s.db a",
                              "sql s.db \"SELECT fs_embed('moved', 'a')\""}) {
    CHECK_MESSAGE(contains(here.refusal(command), "have changed"), command);
  }
  CHECK(here.embed("--encoder other --replace") == 40);
  CHECK(here.vectors() == 40);
  CHECK(here.right_vectors("other") == 40);
}

TEST_CASE("check finds a damaged or leftover vector, and embed computes it again") {
  const Embeddable here;
  here.embed("--encoder tiny");
  here.plain(R"(
      UPDATE document_vectors SET vector = zeroblob(128) WHERE document_id = 3;
      UPDATE document_vectors SET document_id = 99 WHERE document_id = 4)");
  const Outcome found = here.run("fstore check s.db");
  CHECK(found.status == 1);
  CHECK(contains(found.out, "(id 3)"));
  CHECK(contains(found.out, "1 row left over"));
  CHECK(contains(here.run("fstore similar s.db a").err, "document 3 are damaged"));
  here.ok("fstore check s.db --rebuild");
  CHECK(here.embed() == 1);  // similar has computed that of document 4
  CHECK(here.right_vectors() == 40);

  here.plain(
      "DROP TRIGGER fstore_embedded_text_changed; UPDATE documents SET text = 'e' WHERE id = 5");
  here.ok("fstore check s.db --rebuild");
  CHECK(here.vectors() == 39);
}

TEST_CASE("similar embeds what is new, and ranks as fs_similarity does") {
  const Embeddable here;
  here.embed("--encoder tiny");
  here.plain("UPDATE documents SET text = 'e d e d e' WHERE key = 'k8'");
  const auto nearest = here.rows("similar s.db 'e d e d e' --limit 5");
  const auto expected = here.rows(
      "sql s.db \"SELECT key, fs_similarity(vector, fs_embed('tiny', 'e d e d e')) AS cosine "
      "FROM embeddings JOIN documents ON id = document_id ORDER BY 2 DESC, id\"");
  REQUIRE(nearest.size() == 5);
  REQUIRE(expected.size() == 40);
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    CHECK(nearest[i].at("key").text == expected[i].at("key").text);
    CHECK(nearest[i].at("similarity").number == doctest::Approx(expected[i].at("cosine").number));
  }
  CHECK(nearest[0].at("text").text == "e d e d e");
  CHECK(nearest[0].at("labels").items.at(0).text == "c0");
  CHECK(nearest[0].at("similarity").number == doctest::Approx(1));
}

TEST_CASE("fs_similarity is the cosine of two embedded vectors, and refuses anything else") {
  const Embeddable here;
  // The vectors are (3, 4) and (-2, 0).
  CHECK(here.sql("s.db",
                 "SELECT fs_similarity(x'0000404000008040', x'000000C000000000'), "
                 "fs_similarity(x'0000404000008040', zeroblob(8)) IS NULL, "
                 "fs_vector_json(x'0000404000008040')") == "-0.6|1|[3,4]");
  const auto refusal = [&](const std::string& second) {
    return here.refusal(fmt::format("sql s.db \"SELECT fs_similarity(x'00004040', {})\"", second));
  };
  CHECK(contains(refusal("zeroblob(8)"), "different lengths, 1 and 2"));
  for (const char* second : {"'abcd'", "x''", "zeroblob(5)", "x'0000C07F'"})
    CHECK_MESSAGE(contains(refusal(second), "float32"), second);
}

TEST_CASE("fs_embed opens an encoder once, and a store's schema cannot call it") {
  const Embeddable here;
  CHECK(here.sql("s.db",
                 "SELECT length(fs_embed('other', 'a'));\n.shell rm -r other\n"
                 "SELECT length(fs_embed('other', 'b'));") == "128\n128");
  // Without the extension, SQLite takes any function's name into the schema.
  here.plain(R"(
      CREATE VIEW viewed AS SELECT fs_embed('tiny', 'a');
      CREATE TABLE triggered (x);
      CREATE TRIGGER mine AFTER INSERT ON triggered BEGIN SELECT fs_embed('tiny', 'a'); END;
      CREATE TABLE defaulted (x DEFAULT (fs_embed('tiny', 'a'))))");
  for (const std::string statement :
       {"SELECT * FROM viewed", "INSERT INTO triggered VALUES (1)",
        "INSERT INTO defaulted DEFAULT VALUES",
        "CREATE TABLE checked (x CHECK (fs_embed('tiny', x) NOTNULL))"}) {
    CHECK_MESSAGE(contains(here.refusal("sql s.db " + shell_word(statement)), "unsafe use"),
                  statement);
  }
}

TEST_CASE("only an encoder that embed is given may be downloaded") {
  const Embeddable here;
  here.embed("--encoder tiny");
  here.plain("UPDATE encoders SET name = 'owner/model'");
  // A download makes the cache's folder, and then fails at this endpoint without connecting.
  const auto error = [&](const std::string& arguments) {
    const Outcome outcome =
        here.run("HF_HUB_OFFLINE=0 HF_ENDPOINT=none://hub HF_HUB_CACHE=cache fstore " + arguments);
    CHECK(outcome.status == 1);
    return outcome.err;
  };
  CHECK(contains(error("sql s.db \"SELECT fs_embed('owner/model', 'a')\""), "download it first"));
  CHECK(contains(error("similar s.db a"), "with --encoder"));
  CHECK(contains(error("embed s.db"), "with --encoder"));
  CHECK(!std::filesystem::exists(here.path("cache")));
  CHECK(contains(error("embed s.db --encoder multilingual"),
                 "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"));
  CHECK(std::filesystem::exists(here.path("cache")));
}

TEST_CASE("the sample, embedded by a published encoder, can be searched" *
          needs_encoder("all-MiniLM-L6-v2")) {
  const Workspace here;
  ingest_sample(here);
  here.ok("fstore embed s.db --encoder all-MiniLM-L6-v2");
  const auto nearest = here.rows("similar s.db 'You took my money two times' --limit 1");
  CHECK(nearest.at(0).at("labels").items.at(0).text == "billing");
}
