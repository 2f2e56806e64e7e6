#include <doctest/doctest.h>
#include <fmt/format.h>

#include "base/random.h"
#include "support/command.h"

using namespace fstore::testing;

namespace {

/// Lines of words from the topics in turn, among words that all topics share.
std::string topical_lines(const std::vector<std::string>& topics, std::size_t count,
                          std::uint64_t seed, bool labelled = false) {
  fstore::Random random(seed);
  std::string lines;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string& topic = topics[i % topics.size()];
    if (labelled) lines += fmt::format("__label__{} ", topic);
    for (int word = 0; word < 4; ++word) {
      lines += fmt::format("{}{:c} ", topic, static_cast<char>('a' + random.below(8)));
      lines += fmt::format("com{:c}n ", static_cast<char>('a' + random.below(26)));
    }
    lines += '\n';
  }
  return lines;
}

struct TopicalStore : Workspace {
  explicit TopicalStore(const std::string& options = "") {
    write("train.txt", topical_lines(known, 400, 1, true));
    ok("fstore ingest s.db train.txt && fstore train s.db " + options);
  }

  Outcome check(const std::string& texts, const std::string& options = "") const {
    return run("fstore drift s.db - --json " + options, texts);
  }

  std::vector<std::string> known{"bill", "ship", "login"};
};

}  // namespace

TEST_CASE("drift finds a new topic, names it, and expects its texts to be wrong") {
  const TopicalStore here;
  const std::string batch = topical_lines(here.known, 160, 2) + topical_lines({"zebr"}, 40, 3);
  const Outcome outcome = here.check(batch);
  CHECK(outcome.status == 3);
  const JsonRow figures = outcome.rows().at(0);
  CHECK(figures.at("drift").number == 1);
  CHECK(figures.at("usual_accuracy").number > 0.97);
  CHECK(std::abs(figures.at("expected_accuracy").number - 0.8) < 0.03);
  CHECK(here.check(batch, "--threads 1").out == outcome.out);

  const JsonRow group = here.check(batch, "--groups --examples 2").rows().at(0);
  CHECK(contains(group.at("phrases").items.at(0).text, "zebr"));
  CHECK(group.at("examples").items.size() == 2);
  CHECK(here.plain_sql("s.db", "SELECT count(*), sum(latest), sum(stale) FROM drift_checks") ==
        "3|1|0");
  CHECK(here.plain_sql("s.db",
                       "SELECT count(*) >= 36, min(key + 0) > 160, count(example) = 2 * "
                       "max(group_number) FROM drift_texts") == "1|1|1");
  CHECK(contains(here.run("fstore drift s.db -", batch).out, "Drift: "));
  CHECK(here.check(batch, "--tolerance 0.5").status == 0);
  here.ok("fstore check s.db && fstore train s.db");
  CHECK(here.plain_sql("s.db", "SELECT min(stale) FROM drift_checks") == "1");
  here.ok("fstore remove s.db --model default");
  CHECK(here.plain_sql("s.db", "SELECT count(*) FROM drift_run_texts") == "0");
}

TEST_CASE("drift is quiet on more of the same, however small or repetitive the batch") {
  const TopicalStore here("--all");
  for (const std::size_t size : {1, 12, 300})
    CHECK(here.check(topical_lines(here.known, size, 4)).status == 0);
  std::string repetitive = topical_lines(here.known, 90, 5);
  for (int i = 0; i < 200; ++i) repetitive += "Out of office\n";
  const Outcome outcome = here.check(repetitive);
  CHECK(outcome.status == 0);
  CHECK(outcome.rows().at(0).at("texts").number == 290);
  CHECK(outcome.rows().at(0).at("new_texts").number == 91);
  CHECK(here.rows("drift s.db --split test").at(0).at("new_texts").number == 0);

  const SyntheticStore multi({.documents = 400, .multi_label = true});
  multi.ok("fstore train s.db");
  const double expected =
      multi.rows("drift s.db --split test").at(0).at("expected_accuracy").number;
  CHECK(std::abs(expected - std::stod(multi.ask("SELECT accuracy FROM metrics"))) < 0.12);
}

TEST_CASE("drift says how the shares moved") {
  const TopicalStore here;
  const Outcome outcome = here.check(
      topical_lines({"bill", "bill", "bill", "ship", "login"}, 300, 6), "--per-category");
  CHECK(outcome.status == 3);
  const JsonRow first = outcome.rows().at(0);
  CHECK(first.at("category").text == "bill");
  CHECK(first.at("batch_share").number == doctest::Approx(0.6));
  CHECK(std::abs(first.at("training_share").number - 1.0 / 3) < 0.05);
  CHECK(first.at("moved").number == 1);
  CHECK(here.plain_sql("s.db", "SELECT count(*) FROM drift_groups") == "0");
}

TEST_CASE("a removed text leaves nothing in drift's groups, and does not come back") {
  const TopicalStore here;
  std::string rows = "text\n" + topical_lines({"zebr"}, 40, 3);
  here.write("new.csv", rows);
  CHECK(here.run("fstore drift s.db new.csv").status == 3);
  CHECK(contains(fstore::read_file(here.path("s.db")), "zebr"));
  here.ok("fstore ingest s.db new.csv --label none");
  here.ok("fstore remove s.db --split unlabelled");
  CHECK(!contains(fstore::read_file(here.path("s.db")), "zebr"));
  CHECK(contains(here.run("fstore drift s.db new.csv").err, "left out 40 texts"));
}

TEST_CASE("a replaced text leaves nothing in drift's groups") {
  const TopicalStore here;
  here.write("new.csv", "text\n" + topical_lines({"zebr"}, 40, 3));
  here.ok("fstore ingest s.db new.csv --label none");
  CHECK(here.run("fstore drift s.db --split unlabelled").status == 3);
  const std::string member = "(SELECT min(document_id) FROM drift_run_texts)";
  const auto groups_after = [&](const std::string& edit) {
    here.ok("cp s.db t.db");
    here.plain_sql("t.db", fmt::format(fmt::runtime(edit), member));
    here.ok("fstore info t.db");
    return here.plain_sql("t.db", "SELECT count(*) FROM drift_run_groups");
  };
  REQUIRE(here.plain_sql("s.db", "SELECT count(*) FROM drift_run_groups") == "1");
  CHECK(groups_after("REPLACE INTO documents (id, text) VALUES (1, 'other')") == "1");
  CHECK(groups_after("REPLACE INTO documents (id, text) VALUES ({}, 'other')") == "0");
  CHECK(groups_after("UPDATE documents SET text = 'other' WHERE id = {}") == "0");
  CHECK(groups_after("UPDATE OR REPLACE documents SET key = (SELECT key FROM documents WHERE id = "
                     "{}) WHERE id = 1") == "0");
  CHECK(groups_after("UPDATE documents SET meta = '[]' WHERE id = {}; CREATE UNIQUE INDEX own ON "
                     "documents (meta) WHERE meta = '[]'; "
                     "REPLACE INTO documents (text, meta) VALUES ('other', '[]')") == "0");
}

TEST_CASE("drift keeps an error's own exit status") {
  const TopicalStore here;
  CHECK(contains(here.refusal("drift s.db"), "pass either files"));
  CHECK(contains(here.refusal("drift s.db --where 'id < 0'"), "no text"));
  CHECK(here.run("fstore drift s.db absent.csv").status == 1);
}

TEST_CASE("drift does not take the texts that were picked for doubt as usual") {
  const TopicalStore here;
  here.plain_sql("s.db",
                 "INSERT INTO label_picks SELECT id, 0 FROM documents JOIN labels ON document_id = "
                 "id WHERE split = 'train' AND category = 'bill'");
  const double others = std::stod(here.plain_sql(
      "s.db",
      "SELECT count(*) FROM documents WHERE id NOT IN (SELECT document_id FROM label_picks)"));
  const JsonRow figures = here.check(topical_lines(here.known, 30, 7)).rows().at(0);
  CHECK(figures.at("reference_texts").number == others);
}

TEST_CASE("drift follows categories that were renamed or merged after training") {
  const TopicalStore here;
  here.ok("fstore label s.db --rename bill=money --rename ship=login");
  const Outcome outcome = here.check(topical_lines(here.known, 150, 2), "--per-category");
  CHECK(outcome.status == 0);
  const std::vector<JsonRow> shares = outcome.rows();
  REQUIRE(shares.size() == 2);
  for (const JsonRow& share : shares) {
    CHECK(share.at("batch_share").number ==
          doctest::Approx(share.at("category").text == "money" ? 1.0 / 3 : 2.0 / 3));
  }
}
