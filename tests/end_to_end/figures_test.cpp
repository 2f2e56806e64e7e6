// The figures that train, eval and compare print, and the models that they must not lose or leak.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/random.h"
#include "support/command.h"
#include "support/needs.h"

using namespace fstore;
using namespace fstore::testing;
using doctest::Approx;

namespace {

/// Texts that give a few categories away, most of the time. Only the test split has `late`.
std::string random_collection(std::uint64_t seed, bool multi_label) {
  Random random(seed);
  const std::uint32_t categories = 2 + random.below(5);
  std::string csv = "id,split,text,labels\n";
  for (int row = 0; row < 150; ++row) {
    const bool is_test = row % 3 == 0;
    std::vector<std::string> labels{fmt::format("c{}", random.below(1 + random.below(categories)))};
    if (is_test && random.below(6) == 0) labels = {"late"};
    if (multi_label && random.below(3) == 0) labels.emplace_back("also");
    std::string text = fmt::format("w{} w{}", random.below(9), random.below(9));
    for (const std::string& label : labels) text += random.below(4) == 0 ? "" : " sign" + label;
    csv += fmt::format("{},{},{},{}\n", row, is_test ? "test" : "train", text, join(labels, "|"));
  }
  return csv;
}

constexpr const char* scikit_learn_figures = R"(
import glob, json, sqlite3
from sklearn import metrics as m
from sklearn.preprocessing import MultiLabelBinarizer

out = []
for path in sorted(glob.glob("r*.db")):
    db = sqlite3.connect(path)
    ids = [row[0] for row in db.execute("SELECT id FROM documents WHERE split = 'test'")]
    column = lambda sql: [[row[0] for row in db.execute(sql, (id,))] for id in ids]
    truth = column("SELECT category FROM labels WHERE document_id = ?")
    given = column("SELECT category FROM predictions WHERE document_id = ? AND assigned")
    ranked = column("SELECT category FROM predictions WHERE document_id = ? ORDER BY score DESC, category")
    binarizer = MultiLabelBinarizer().fit(truth + given)
    y, p = binarizer.transform(truth), binarizer.transform(given)
    own = {"accuracy": m.accuracy_score(y, p)}
    for average in ("micro", "macro"):
        figures = m.precision_recall_fscore_support(y, p, average=average, zero_division=0)
        own |= {f"{average}_{name}": x for name, x in zip(("precision", "recall", "f1"), figures)}
    present = y.any(axis=0).nonzero()[0]
    own["macro_f1_present"] = m.f1_score(y, p, labels=present, average="macro", zero_division=0)
    a, b = own["macro_precision"], own["macro_recall"]
    own["paper_macro_f1"] = 2 * a * b / (a + b)
    for k in (1, 3, 5):
        hits = [len(set(r[:k]) & set(t)) / len(r[:k]) for r, t in zip(ranked, truth)]
        own[f"precision_at_{k}"] = sum(hits) / len(hits)
    best = "SELECT document_id FROM predictions WHERE category = ? ORDER BY score DESC, document_id LIMIT ?"
    sizes = {c: sum(c in t for t in truth) for t in truth for c in t}
    hits = {c: sum(c in truth[ids.index(i)] for (i,) in db.execute(best, (c, n))) for c, n in sizes.items()}
    own["micro_breakeven"] = sum(hits.values()) / sum(sizes.values())
    own["macro_breakeven"] = sum(hits[c] / n for c, n in sizes.items()) / len(sizes)
    always = 0 * y
    always[:, y.sum(axis=0).argmax()] = 1
    own["baseline_micro_f1"] = m.f1_score(y, always, average="micro")
    out.append({name: float(x) for name, x in own.items()})
print(json.dumps(out))
)";

/// Ten distinct texts for each of two categories, and as many more as are asked for.
std::string tickets(int more) {
  std::string csv = "id,split,text,label\n";
  for (int row = 0; row < 20 + more; ++row) {
    csv += fmt::format("{},train,{} w{} v{},{}\n", row, row % 2 == 0 ? "refund" : "parcel", row % 7,
                       row / 7, row % 2 == 0 ? "billing" : "delivery");
  }
  return csv;
}

}  // namespace

TEST_CASE("every metric is scikit-learn's, with categories that the model lacks" *
          needs_scikit_learn()) {
  const Workspace here;
  std::vector<JsonRow> ours;
  for (int seed = 0; seed < 8; ++seed) {
    here.ok(fmt::format("fstore ingest r{}.db -", seed), random_collection(seed, seed % 2 == 1));
    ours.push_back(here.rows(fmt::format("train r{}.db", seed)).at(0));
    CHECK(ours.back().at("unseen_labels").number > 0);
  }
  const std::vector<JsonRow> theirs =
      here.ok(reference_python() + " -", scikit_learn_figures).rows();
  REQUIRE(theirs.size() == ours.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    CHECK(theirs[i].size() == 15);
    for (const auto& figure : theirs[i])
      CHECK_MESSAGE(ours[i].at(figure.first).number == Approx(figure.second.number), i,
                    figure.first);
  }
}

TEST_CASE("test documents of a category that the model lacks are misses, and it is named") {
  const Workspace here;
  here.ok("fstore ingest s.db -",
          "text,label,split\nrefund please,billing,train\nbox "
          "lost,delivery,train\nrefund,billing,test\n"
          "screen cracked box,fault,test\nscreen dead box,fault,test\n");
  const Outcome trained = here.ok("fstore train s.db --json");
  CHECK(trained.rows().at(0).at("accuracy").number == Approx(1.0 / 3));
  CHECK(trained.rows().at(0).at("micro_f1").number == Approx(1.0 / 3));
  CHECK(contains(trained.err, "fault"));
  CHECK(here.plain_sql("s.db", "SELECT fn FROM category_metrics WHERE category = 'fault'") == "2");
  CHECK(here.plain_sql("s.db", "SELECT micro_recall FROM paper_metrics") == "1.0");
  here.ok("fstore verify s.db");
}

TEST_CASE("train leads with a few figures, their interval, a baseline and what it never predicts") {
  const Workspace here;
  std::string csv = tickets(80);
  for (int row = 0; row < 100; ++row)
    csv += fmt::format("t{},test,refund u{},{}\n", row, row, row < 98 ? "billing" : "delivery");
  here.ok("fstore ingest s.db -", csv);
  const std::string table = here.ok("fstore train s.db").out;
  CHECK(contains(table, "95% interval 0.930 to 0.994"));  // Wilson's, for 98 of 100
  CHECK(contains(table, "always guessing 'billing' would score 0.980"));
  CHECK(contains(table, "never_predicted  delivery"));
  CHECK_FALSE(contains(table, "precision_at_5"));
  const JsonRow row = here.rows("train s.db").at(0);
  CHECK(row.contains("precision_at_5"));
  CHECK(row.at("never_predicted").items.at(0).text == "delivery");
}

TEST_CASE(
    "each row of compare has its own test, and a large gain on two categories is significant") {
  const SyntheticStore here({.documents = 1200, .categories = 2});
  here.ok("fstore select s.db one --limit 1 && fstore train s.db --name weak --features one");
  here.ok("fstore train s.db");
  const std::vector<JsonRow> rows = here.rows("compare s.db weak default");
  REQUIRE(rows.size() == 4);
  for (const JsonRow& row : std::span(rows).first(3)) {
    CHECK(row.at("low").number > 0);
    CHECK(row.at("p").number < 0.001);
    CHECK(contains(row.at("test").text, "permutation"));
  }
  CHECK(contains(rows[3].at("test").text, "t-test"));
  CHECK(here.rows("compare s.db default weak").at(0).at("p").number > 0.999);
}

TEST_CASE("the report's headline is not the best of several models on the test split") {
  const SyntheticStore here;
  here.ok("fstore select s.db one --limit 1 && fstore train s.db --name weak --features one");
  here.ok("fstore train s.db --name strong");
  CHECK(here.rows("sql s.db featured").at(0).at("model").text == "weak");
}

TEST_CASE("figures alone never replace a working model") {
  const SyntheticStore here;
  here.ok("fstore train s.db");
  CHECK(contains(here.refusal("train s.db --figures-only"), "--name"));
  here.ok(
      "fstore train s.db --name trial --figures-only && fstore train s.db --name trial "
      "--figures-only");
}

TEST_CASE("retrain makes stale feature sets and models again as they were made") {
  const SyntheticStore here;
  here.ok(
      "fstore select s.db z --limit 30 && fstore select s.db a --union z && fstore select s.db z "
      "--limit 40");
  here.ok(
      "fstore train s.db --features a --learner bayes && fstore train s.db --name other --cost 3");
  const std::string made =
      "SELECT group_concat(command) FROM (SELECT command FROM runs ORDER BY 1)";
  const std::string before = here.ask(made);
  here.ask("DELETE FROM documents WHERE id < 30");
  CHECK(contains(here.ok("fstore predict s.db", "ba").err, "fstore retrain"));

  std::string order;
  for (const JsonRow& row : here.rows("retrain s.db --model default"))
    order += row.at("name").text + " ";
  CHECK(order == "z a default ");
  CHECK(here.ask("SELECT group_concat(name) FROM runs WHERE stale") == "other");
  CHECK(here.rows("retrain s.db").size() == 1);
  CHECK(here.rows("retrain s.db").empty());
  CHECK(here.ask(made) == before);
  here.ok("fstore verify s.db");
}

TEST_CASE("an exported model holds no word of a single text or of a removed one") {
  const Workspace here;
  const auto exported = [&] {
    here.ok("rm -f m.db && fstore export s.db -o m.db");
    return here.ok("cat m.db").out;
  };
  SUBCASE("a text that was entered twice") {
    here.ok("fstore ingest s.db - && fstore train s.db",
            tickets(120) + "a,train,refund zyxwv,billing\nb,train,refund zyxwv,billing\n");
    CHECK_FALSE(contains(exported(), "zyxwv"));
  }
  SUBCASE("removed texts") {
    here.ok("fstore ingest s.db - && fstore train s.db",
            tickets(120) + "a,train,refund zyxwv,billing\nb,train,zyxwv parcel,delivery\n");
    CHECK(contains(exported(), "zyxwv"));
    here.ok("rm m.db && fstore remove s.db a b");
    CHECK(contains(here.run("fstore export s.db -o m.db").err, "fewer than two"));
    here.ok("test ! -e m.db && fstore retrain s.db");
    CHECK_FALSE(contains(exported(), "zyxwv"));
  }
  SUBCASE("a small collection, where such words are needed") {
    here.ok("fstore ingest s.db - && fstore train s.db", tickets(0) + "a,train,zyxwv,billing\n");
    CHECK(contains(here.refusal("export s.db -o m.db"), "--allow-rare-terms"));
    here.ok("fstore export s.db -o m.db --allow-rare-terms");
    CHECK(here.sql("m.db", "SELECT fs_predict('default', 'zyxwv')") == "billing");
  }
}

TEST_CASE("a model learns the same from a plain view of its matrix") {
  const SyntheticStore here({.documents = 300});
  for (const std::string learner :
       {"svm --name-examples 0 --tolerance 0.0001 --prune 0",
        "logistic --name-examples 0 --tolerance 0.0001 --prune 0", "rocchio", "knn", "bayes"}) {
    here.ok("fstore train s.db --name packed --learner " + learner);
    here.ask(
        "DROP TABLE IF EXISTS cells; CREATE TABLE cells AS SELECT * FROM fs_vectors('packed', "
        "'train') "
        "UNION ALL SELECT * FROM fs_vectors('packed', 'test'); CREATE VIEW IF NOT EXISTS m AS "
        "SELECT document_id, feature_id AS feature, value FROM cells");
    here.ok("fstore train s.db --name plain --matrix m --learner " + learner);
    // Sums are taken in another order, and the scaled SVM rounds its weights to 8 bits.
    const double gap = std::stod(
        here.ask("SELECT max(abs(a.score - b.score) / (1 + abs(a.score))) FROM predictions AS a "
                 "JOIN predictions AS b "
                 "USING (document_id, category) WHERE a.model = 'packed' AND b.model = 'plain'"));
    CHECK_MESSAGE(gap < (contains(learner, "tolerance") ? 0.01 : 1e-5), learner);
  }
  CHECK(here.rows("train s.db --matrix m --learner rules").at(0).at("micro_f1").number > 0.5);
  CHECK(contains(here.refusal("train s.db --matrix m --blocks text:1"), "only features"));
}

TEST_CASE("weights times the vectors of each category, plus the bias, give the score") {
  const SyntheticStore here({.documents = 120});
  here.ok("fstore select s.db own --per-category --limit 20");
  for (const std::string options : {"", "--scaling none", "--learner logistic", "--learner rocchio",
                                    "--learner bayes", "--features own"}) {
    here.ok("fstore train s.db " + options);
    const std::string gap = here.ask(R"(
        WITH w AS MATERIALIZED (SELECT * FROM fs_weights('default')),
        sums AS (SELECT document_id, category, total(value * weight) AS sum
                 FROM fs_category_vectors('default', 'test') JOIN w USING (category, feature_id) GROUP BY 1, 2)
        SELECT iif(count(*) > 60, max(abs(sum + weight - score)), 1) FROM sums
        JOIN w USING (category) JOIN predictions USING (document_id, category) WHERE term IS NULL)");
    CHECK_MESSAGE(std::stod(gap) < 1e-4, options);
  }
}
