#include <doctest/doctest.h>

#include "base/strings.h"
#include "support/command.h"

using namespace fstore::testing;

namespace {

std::size_t ids_ending_in_01(const std::vector<JsonRow>& rows) {
  std::size_t count = 0;
  for (const JsonRow& row : rows) count += row.at("id").text.ends_with("01");
  return count;
}

}  // namespace

TEST_CASE("audit finds a changed label, says why, and forgets it once it is put right") {
  const Workspace here;
  ingest_sample(here);
  const std::string id = here.plain_sql("s.db", R"(
    INSERT INTO documents (key, split, text)
    VALUES ('odd', 'train', 'Héllo, zebra: I was charged twice on my invoice, please refund the payment');
    INSERT INTO labels SELECT id, 'account' FROM documents WHERE key = 'odd' RETURNING document_id)");
  const std::string command = "fstore audit s.db --kind labels --json";
  const Outcome audit = here.ok(command);
  const JsonRow first = audit.rows().at(0);
  CHECK(first.at("id").text == "odd");
  CHECK(first.at("label").text == "account");
  CHECK(first.at("suggested").text == "billing");
  CHECK(contains(first.at("phrases").text, "invoice"));
  CHECK(here.ok(command + " --threads 1").out == audit.out);

  const std::string row = "SELECT rank, stale FROM audit WHERE key = 'odd'";
  CHECK(here.plain_sql("s.db", row) == "1|0");
  here.plain_sql("s.db", "DELETE FROM documents WHERE key = '1'");
  CHECK(here.plain_sql("s.db", row) == "1|1");
  here.ok("fstore info s.db");
  CHECK(here.plain_sql("s.db", row) == "1|1");
  here.plain_sql("s.db", "UPDATE labels SET category = 'billing' WHERE document_id = " + id);
  CHECK(here.plain_sql("s.db", row) == "");
}

TEST_CASE("audit finds a missing label in multi-label data, and keeps the test split apart") {
  const SyntheticStore here({.documents = 600, .multi_label = true});
  // The documents that are plainest about c0: one for training, one for testing.
  here.ok("fstore train s.db");
  const auto plainest = [&](const std::string& split) {
    return here.sql("s.db",
                    "SELECT id FROM documents AS d, fs_classify('default', d.text, d.title) WHERE "
                    "category = 'c0' AND split = '" +
                        split + "' ORDER BY score DESC LIMIT 1");
  };
  for (const auto& [split, kind] : {std::pair("train", "labels"), {"test", "test-labels"}}) {
    const std::string id = plainest(split);
    here.plain_sql("s.db", "DELETE FROM labels WHERE category = 'c0' AND document_id = " + id);
    here.ok(std::string("fstore audit s.db --kind ") + kind);
    CHECK(here.plain_sql("s.db",
                         "SELECT kind, finding, suggested, rank <= 3 FROM audit "
                         "WHERE document_id = " +
                             id) == kind + std::string("|missing|c0|1"));
  }
}

TEST_CASE("audit scores the model without the test documents that were in training") {
  const SyntheticStore here({.documents = 400, .categories = 10});
  const double clean = here.rows("train s.db")[0]["micro_f1"].number;
  here.plain_sql("s.db", R"(
    INSERT INTO documents (key, split, title, text)
    SELECT key || '-01', 'test', title, upper(text) FROM documents WHERE split = 'train' LIMIT 50;
    INSERT INTO labels SELECT copy.id, category FROM documents AS copy, documents AS d, labels
    WHERE copy.key = d.key || '-01' AND document_id = d.id)");
  const auto rows = here.rows("audit s.db --kind copies --limit all");
  CHECK(rows.size() == 50);
  CHECK(ids_ending_in_01(rows) == 50);
  CHECK(rows[0].at("finding").text == "copy of a training text");
  auto scores = here.rows("sql s.db 'SELECT * FROM audits'").at(0);
  CHECK(scores["micro_f1_without_copies"].number == clean);
  CHECK(scores["micro_f1"].number == here.rows("eval s.db")[0]["micro_f1"].number);
  CHECK(scores["micro_f1"].number > clean);
}

TEST_CASE("audit lists a signature once, and keeps no word of a removed document") {
  const SyntheticStore here;
  const std::string giveaways = "audit s.db --kind giveaways";
  here.plain_sql("s.db",
                 "UPDATE documents SET text = text || ' Sent by Quokka Mailer Deluxe Edition' "
                 "WHERE id IN (SELECT document_id FROM labels WHERE category = 'c2')");
  std::vector<JsonRow> of_c2;
  for (const JsonRow& row : here.rows(giveaways)) {
    if (row.at("label").text == "c2") of_c2.push_back(row);
  }
  REQUIRE(of_c2.size() == 1);
  CHECK(of_c2[0]["rank"].number == 1);
  CHECK(contains(of_c2[0]["phrases"].text, " "));
  CHECK(contains("Sent by Quokka Mailer Deluxe Edition", of_c2[0]["phrases"].text));

  here.ok("fstore audit s.db");
  here.ok("fstore sql s.db \"DELETE FROM documents WHERE text LIKE '%Quokka%'\"");
  CHECK(here.plain_sql("s.db",
                       "SELECT count(*) FROM audit_findings WHERE document_id NOT IN "
                       "(SELECT id FROM documents)") == "0");
  CHECK_FALSE(contains(fstore::read_file(here.path("s.db")), "Quokka"));
}

TEST_CASE("audit puts the unclear unlabelled text before the plain one, and skips copies") {
  const Workspace here;
  ingest_sample(here);
  here.plain_sql("s.db", R"(
    INSERT INTO documents (key, text) VALUES
      ('plain', 'I was charged twice on my invoice, please refund the payment'),
      ('unclear', 'Something else entirely'), ('again', 'Something else, entirely'), ('empty', ''))");
  const auto rows = here.rows("audit s.db --kind next");
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].at("id").text == "unclear");
  CHECK(rows[1].at("suggested").text == "billing");
}

TEST_CASE("audit does what it can with too few documents, and refuses a wrong option") {
  const Workspace here;
  here.write("s.csv", "text,label,split\nsame words,a,train\nsame words,b,train\n");
  here.ok("fstore ingest s.db s.csv");
  const Outcome all = here.ok("fstore audit s.db --json");
  CHECK(contains(all.err, "labels: skipped"));
  CHECK(all.rows().at(0)["finding"].text == "copy, there labelled a");
  CHECK_FALSE(here.refusal("audit s.db --kind labels").empty());
  CHECK(contains(here.refusal("audit s.db --similarity 2"), "--similarity"));
  CHECK(contains(here.refusal("audit s.db --kind typos"), "giveaways"));
  CHECK(contains(here.refusal("audit s.db --model none"), "none"));
}

TEST_CASE("audit lists its findings while another writer holds the store") {
  const Workspace here;
  ingest_sample(here);
  const Outcome audit =
      here.ok("sqlite3 s.db 'BEGIN IMMEDIATE' '.shell fstore audit s.db --kind labels --json'");
  CHECK(contains(audit.err, "will not keep"));
  CHECK(here.plain_sql("s.db", "SELECT count(*) FROM audits") == "0");
  CHECK_FALSE(audit.rows().empty());
  CHECK(audit.rows().size() == here.rows("audit s.db --kind labels").size());
}
