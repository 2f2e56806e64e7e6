#include <doctest/doctest.h>

#include "base/random.h"
#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// A store with a feature set and a model, as sound.db, to be copied to s.db and damaged.
const Workspace& trained() {
  static const Workspace here;
  [[maybe_unused]] static const Outcome made = here.ok(
      "fstore ingest sound.db - && fstore select sound.db best --limit 30 && fstore train sound.db",
      synthetic_csv({.documents = 80}));
  return here;
}

const Workspace& damaged_by(const std::string& sql) {
  trained().ok("cp sound.db s.db");
  trained().plain_sql("s.db", sql);
  return trained();
}

Outcome answers(const std::string& store) {
  return trained().run("fstore top " + store + " --by chi2 --limit 500 && fstore predict " + store +
                       " --split test --json");
}

const std::string& right_answers() {
  static const std::string out = answers("sound.db").out;
  return out;
}

void check_right_or_refused() {
  const Outcome outcome = answers("s.db");
  CHECK(outcome.status <= 1);
  CHECK((outcome.status == 0 ? outcome.out == right_answers()
                             : right_answers().starts_with(outcome.out)));
}

}  // namespace

TEST_CASE("check passes a sound store, and leaves it as it was") {
  const std::string before = read_file(trained().path("sound.db"));
  CHECK(trained().rows("check sound.db").empty());
  CHECK(read_file(trained().path("sound.db")) == before);
}

TEST_CASE("altered derived data gives no wrong answer; check names it, and --rebuild mends it") {
  const std::pair<const char*, const char*> cases[] = {
      {"UPDATE packed_occurrences SET text_stems = '[1,2]' WHERE document_id = 5", "(id 5)"},
      {"UPDATE packed_occurrences SET text_stems = x'00ff' WHERE document_id = 5", "(id 5)"},
      {"DELETE FROM packed_occurrences WHERE document_id = 4", "(id 4)"},
      {"UPDATE analysis_stems SET stem = 'other' WHERE id = 3", "1 stem missing"},
      {"UPDATE analysis_stems SET id = 200000000 WHERE id = 3", "checksum"},
      {"DELETE FROM analysis_stems WHERE id = 3", "1 stem missing"},
      {"INSERT INTO analysis_stems VALUES (1, 9999, 'stray', 0)", "1 stem in no document"},
      {"UPDATE analyses SET ngrams = 1", "disagree"},
      {"UPDATE packed_predictions SET assigned = '[]' WHERE document_id = 8", "(id 8)"},
      {"UPDATE packed_predictions SET best = (best + 1) % 4 WHERE document_id = 8", "(id 8)"},
      {"UPDATE model_categories SET category = 'x' WHERE position = 0", "model_categories"},
      {"INSERT INTO model_chunks VALUES (77, 'x', 0, 0, x'00')", "left over"},
      {"UPDATE documents SET text_hash = 1 WHERE id = 2", "text_hash"},
      {"DROP VIEW stems; CREATE VIEW stems AS SELECT 1", "view stems is altered"},
      {"DROP TABLE packed_occurrences", "table packed_occurrences is missing"},
      {"DROP TRIGGER fstore_label_updated", "trigger fstore_label_updated is missing"},
      {"DELETE FROM term_lengths WHERE length = 2", "term_lengths"}};
  for (const auto& damage : cases) {
    CAPTURE(damage.first);
    const Workspace& here = damaged_by(damage.first);
    check_right_or_refused();
    const Outcome checked = here.run("fstore check s.db");
    CHECK(checked.status == 1);
    CHECK_MESSAGE(contains(checked.out, damage.second), checked.out);
    here.ok("fstore check s.db --rebuild");
    CHECK(answers("s.db").out == right_answers());
  }
}

TEST_CASE("altered predictions do not change the report") {
  const std::string sound = damaged_by("SELECT 1").ok("fstore report s.db -o -").out;
  for (const std::string change :
       {"probability = 0.5", "best = best + 1", "scores = '[1,2,3,4]'"}) {
    const Workspace& here =
        damaged_by("UPDATE packed_predictions SET " + change + " WHERE document_id = 8");
    CHECK(here.ok("fstore report s.db -o -").out == sound);
  }
}

TEST_CASE("--rebuild works when waiting edits and damage stop every other command") {
  const Workspace& here = damaged_by(
      "UPDATE packed_occurrences SET text_stems = 'x' WHERE document_id = 5;"
      "UPDATE documents SET text = 'rewritten' WHERE id = 1");
  CHECK(contains(here.refusal("info s.db"), "check --rebuild"));
  CHECK(contains(here.refusal("check s.db"), "damaged"));
  here.ok("fstore check s.db --rebuild");
  CHECK(here.plain_sql("s.db",
                       "SELECT term FROM occurrences WHERE document_id = 1 AND field = 'text'") ==
        "rewritten");
  CHECK(here.plain_sql("s.db", "SELECT stale FROM runs WHERE kind = 'model'") == "1");
}

TEST_CASE("edits made while a trigger was gone are not taken for granted") {
  const Workspace& here = damaged_by(
      "DROP TRIGGER fstore_label_updated; "
      "UPDATE labels SET category = ' C1' WHERE document_id = 1");
  CHECK(contains(here.refusal("eval s.db"), "edits may have been missed"));
  here.ok("fstore check s.db --rebuild");
  CHECK(here.plain_sql("s.db", "SELECT category FROM labels WHERE document_id = 1") == "c1");
  CHECK(here.plain_sql("s.db", "SELECT stale FROM runs WHERE kind = 'model'") == "1");
}

TEST_CASE("a damaged model is refused and named, until it is trained again") {
  for (const char* sql :
       {"UPDATE model_chunks SET bytes = zeroblob(length(bytes)) WHERE part GLOB 'classifier/*'",
        "UPDATE model_chunks SET bytes = substr(bytes, 2) WHERE part = 'categories'",
        "DELETE FROM model_chunks WHERE part = 'vocabulary/factors'",
        "UPDATE models SET layout = json_set(layout, '$.shares', '99999999999')",
        "UPDATE models SET layout = '[1'"}) {
    CAPTURE(sql);
    const Workspace& here = damaged_by(sql);
    here.refusal("predict s.db --split test");
    const Outcome checked = here.run("fstore check s.db --rebuild --json");
    CHECK(checked.status == 1);
    CHECK(checked.rows().at(0)["part"].text == "model 'default'");
    here.ok("fstore train s.db && fstore check s.db");
  }
}

TEST_CASE("a store that is cut short is refused") {
  const std::string whole = read_file(trained().path("sound.db"));
  for (const std::size_t size : {std::size_t{0}, std::size_t{50}, std::size_t{16384},
                                 whole.size() / 2, whole.size() - 16384, whole.size() - 100}) {
    CAPTURE(size);
    trained().write("s.db", whole.substr(0, size));
    check_right_or_refused();
    CHECK(trained().run("fstore check s.db").status == 1);
  }
}

TEST_CASE("overwritten bytes anywhere in the file never crash a command") {
  const std::string whole = read_file(trained().path("sound.db"));
  Random random(1);
  for (int round = 0; round < 15; ++round) {
    CAPTURE(round);
    std::string bytes = whole;
    for (int changed = 0; changed < 4;) {
      char& byte = bytes[16384 + random.below(bytes.size() - 16384)];
      if (byte == 0) continue;  // most of a small store is empty
      byte = static_cast<char>(random.below(256));
      ++changed;
    }
    trained().write("s.db", bytes);
    CHECK(answers("s.db").status <= 1);
    CHECK(trained().run("fstore check s.db").status <= 1);
  }
}

TEST_CASE("a newer or foreign file is refused untouched") {
  const Workspace& here = damaged_by("PRAGMA journal_mode = WAL; PRAGMA user_version = 99");
  here.plain_sql("other.db", "CREATE TABLE notes (text)");
  here.write("text.db", "id,text\n1,not a database at all, and long enough to have a header\n");
  for (const char* line : {"info {}", "train {}", "check {} --rebuild", "ingest {} -"}) {
    const auto on = [&](const char* file) {
      return here.refusal(replace_all(line, "{}", file), synthetic_csv());
    };
    CHECK(contains(on("s.db"), "use a newer fstore"));
    CHECK(contains(on("other.db"), "not an fstore store"));
    CHECK(contains(on("text.db"), "not an fstore store"));
  }
}
