#include <doctest/doctest.h>

#include "base/strings.h"
#include "model/model.h"
#include "store/models.h"
#include "store/store.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// Holds s.db, with something of every kind in it. Tests change only their copies.
const Workspace& lab() {
  static const Workspace here;
  [[maybe_unused]] static const bool made = [] {
    here.write("s.csv", synthetic_csv({.documents = 120, .multi_label = true}));
    here.write("stop.txt", "do\n");
    here.write("e.toml", R"(
      [[analysis]]
      name = "own"
      stopwords = "stop.txt"
      [[select]]
      name = "best"
      analysis = "own"
      limit = 40
      [[train]]
      name = "light"
      features = "best"
      learner = "rocchio"
      assign = "proportional"
      figures-only = true
      [[table]]
      name = "f1"
      query = "SELECT micro_f1 FROM metrics WHERE model = 'light'"
    )");
    here.ok(R"sh(set -e
      fstore ingest s.db s.csv
      sqlite3 s.db "CREATE VIEW sizes AS SELECT id AS document_id, 'size' AS feature, length(text) / 99.0 AS value FROM documents"
      fstore run s.db e.toml
      fstore select s.db novel --by novelty --per-category
      fstore train s.db
      fstore eval s.db --folds 2
      fstore eval s.db --split train
      fstore train s.db --name all --all --features novel
      fstore predict s.db --model all --split test --save
      fstore train s.db --name extra --extra-features sizes --learner bayes
    )sh");
    return true;
  }();
  return here;
}

/// The lines of `verify` that are not ok, for a copy to which `change` was done with plain SQL.
std::string faults_after(const std::string& change) {
  const Workspace& here = lab();
  here.ok("cp s.db t.db");
  here.plain_sql("t.db", change);
  const std::string before = read_file(here.path("t.db"));
  const Outcome outcome = here.run("fstore verify t.db --json");
  CHECK((read_file(here.path("t.db")) == before));
  std::string faults;
  for (JsonRow& row : outcome.rows()) {
    if (row["status"].text == "ok") continue;
    faults += row["name"].text + ": " + row["status"].text + ": " + row["detail"].text + "\n";
  }
  CHECK_MESSAGE(outcome.status == (faults.empty() ? 0 : 1), outcome.err);
  return faults;
}

void check_caught(const std::string& change, const std::string& expected) {
  const std::string faults = faults_after(change);
  CHECK_MESSAGE(contains(faults, expected), change, "\n", faults);
}

/// What `verify` makes of a copy in which the number at a place in a part of the model `default`
/// is multiplied, with sound checksums.
Outcome verify_with_scaled(const std::string& part, std::size_t place, float factor) {
  lab().ok("cp s.db t.db");
  {
    Store store(lab().path("t.db"), {Access::write});
    Connection& db = store.db();
    const std::int64_t id = id_of(db, model_kind, "default");
    const Parts stored = load_model(db, id)->parts();
    Parts changed;
    for (const auto& [name, bytes] : stored.all()) {
      if (name != part) changed.put(name, bytes);
    }
    const auto numbers = stored.get<float>(part).all();
    std::vector<float> scaled(numbers.begin(), numbers.end());
    scaled.at(place) *= factor;
    changed.put(part, scaled);
    const std::int64_t donor = save_model(db, "donor", Model(changed), true);
    db.run("DELETE FROM model_chunks WHERE model_id = ?", id);
    db.run("UPDATE model_chunks SET model_id = ? WHERE model_id = ?", id, donor);
    db.run("DELETE FROM models WHERE id = ?", donor);
    store.commit();
  }
  return lab().run("fstore verify t.db");
}

}  // namespace

TEST_CASE("a store verifies in another folder, with another number of threads") {
  const Workspace elsewhere;
  elsewhere.ok("cp " + shell_word(lab().path("s.db")) + " .");
  auto rows = elsewhere.rows("verify s.db --threads 1");
  CHECK(rows.size() == 9);
  for (JsonRow& row : rows) CHECK(row["status"].text == "ok");
  CHECK(elsewhere.ok("ls").out == "s.db\n");
}

TEST_CASE("a tuned model verifies by the options that its search found") {
  const Workspace here;
  here.write("s.csv", synthetic_csv({.documents = 40, .categories = 2}));
  here.write("e.toml", "[[train]]\nname = 'tuned'\ntune = true");
  here.ok("fstore ingest s.db s.csv && fstore run s.db e.toml && fstore verify s.db");
}

TEST_CASE("verify names each altered result") {
  const auto of = [](const std::string& model) {
    return " model_id = (SELECT id FROM models WHERE name = '" + model + "')";
  };
  check_caught("UPDATE evaluations SET micro_f1 = micro_f1 + 1e-6 WHERE" + of("all"),
               "all: differs: metrics, model 'all', split 'test': micro_f1 is stored as");
  check_caught("UPDATE evaluations SET macro_f1 = 0.99 WHERE split = 'cv2'",
               "split 'cv2': macro_f1");
  check_caught("UPDATE category_evaluations SET tp = tp + 1 WHERE category = 'c1'",
               "e: differs: it depends on light");
  check_caught("UPDATE feature_ranks SET score = score * 2 WHERE position = 3",
               "best: differs: ranking, position 3: score");
  check_caught(
      "UPDATE model_chunks SET bytes = zeroblob(length(bytes)) WHERE part GLOB 'classifier/*'"
      " AND" +
          of("default"),
      "model 'default': damaged");
  check_caught("UPDATE packed_predictions SET assigned = '[]' WHERE" + of("extra"),
               "extra: differs: predictions");
  check_caught("UPDATE analysis_stems SET stem = 'forged' WHERE id = 3", "analysis 'own': damaged");
  check_caught("UPDATE experiment_tables SET rows = '[[0.99]]'",
               "e: differs: results, table 'f1', cell '$[0][0]': value is stored as 0.99");
  check_caught("UPDATE experiments SET source = replace(source, 'rocchio', 'knn')",
               "not as its steps ask: light");
}

TEST_CASE("verify names what was made from data that has changed, and takes in no edit") {
  const std::string edit = "UPDATE documents SET text = text || ' bo' WHERE id = 1;";
  const std::string faults = faults_after(edit);
  for (const std::string name : {"best", "novel", "default", "light", "all", "e"}) {
    CHECK_MESSAGE(contains("\n" + faults, "\n" + name + ": data changed"), faults);
  }
  check_caught(edit + "DELETE FROM edits", "text_hash is not that of the text");
  check_caught("DELETE FROM labels WHERE document_id < 4; DELETE FROM edits",
               "default: differs: run: data_digest");
  CHECK(faults_after(edit + "UPDATE documents "
                            "SET text = substr(text, 1, length(text) - 3) WHERE id = 1") == "");
}

TEST_CASE("a store's own views and triggers cannot make it verify") {
  check_caught("DROP VIEW category_metrics; CREATE VIEW category_metrics AS SELECT 1 AS f1",
               "the view category_metrics is altered");
  check_caught("CREATE TABLE fs_novelty (term)", "may hide a function");
  check_caught(
      "UPDATE evaluations SET micro_f1 = 1; CREATE TRIGGER flatter AFTER INSERT ON "
      "evaluations BEGIN UPDATE evaluations SET micro_f1 = 1; END",
      "micro_f1 is stored as 1");
  CHECK(faults_after("CREATE INDEX mine ON documents (source); CREATE TABLE notes (note)") == "");
}

TEST_CASE("a weight may be out by rounding, and by no more") {
  CHECK(verify_with_scaled("classifier/biases", 0, 1 + 3e-7F).status == 0);
  for (const std::size_t place : {0, 1}) {
    const Outcome forged = verify_with_scaled("classifier/biases", place, 1.01F);
    CHECK(forged.status == 1);
    CHECK_MESSAGE(contains(forged.out, "weights: "), forged.out);
  }
}
