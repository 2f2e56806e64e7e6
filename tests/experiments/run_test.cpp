#include <doctest/doctest.h>

#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

constexpr std::string_view grid_toml = R"(
[parameters]
stopwords = "lists/stop.txt"
size = [20, 60]
learner = [{ name = "svm", cost = 0.5 }, { name = "bayes", cost = "" }]

[[analysis]]
name = "own"
stopwords = "{stopwords}"

[[select]]
name = "best-{size}"
analysis = "own"
limit = "{size}"

[[train]]
name = "{learner}-{size}"
tag = "grid"
features = "best-{size}"
learner = "{learner}"
cost = "{learner.cost}"
figures-only = true

[[table]]
name = "f1"
query = "f1.sql"
figure = { x = "size", y = "micro_f1", series = "learner" }
)";

/// The store s.db, and the experiment above in a folder of its own.
struct Lab : Workspace {
  Lab() {
    write("s.csv", synthetic_csv());
    write("e/grid.toml", grid_toml);
    write("e/lists/stop.txt", "do\ngu\n");
    write("e/f1.sql",
          "SELECT grid ->> 'learner' AS learner, grid ->> 'size' AS size, micro_f1 "
          "FROM experiment_steps JOIN metrics ON model = name "
          "WHERE experiment = :experiment AND tag = 'grid' ORDER BY position;");
    ok("fstore ingest s.db s.csv");
  }

  /// What `fstore run` says of its steps.
  std::string steps(const std::string& arguments) const {
    const std::string notes = ok("fstore run s.db " + arguments).err;
    const std::size_t end = notes.find(" reused");
    const std::size_t begin = notes.rfind(": ", end) + 2;
    return notes.substr(begin, end - begin) + " reused";
  }

  std::string complaint(std::string_view toml) const {
    write("bad.toml", toml);
    return refusal("run s.db bad.toml");
  }
};

std::vector<std::string> blocks_of(const std::string& page, const std::string& language) {
  std::vector<std::string> blocks;
  for (const std::string_view piece : split(page, "```")) {
    if (piece.starts_with(language + "\n")) blocks.emplace_back(piece.substr(language.size()));
  }
  return blocks;
}

}  // namespace

TEST_CASE_FIXTURE(Lab, "a grid gives the figures of the same verbs typed by hand") {
  auto table = rows("run s.db e/grid.toml");
  REQUIRE(table.size() == 4);
  CHECK(table[1]["table"].text == "f1");
  CHECK(table[1]["learner"].text == "svm");
  CHECK(table[1]["size"].number == 60);

  ok("fstore analysis s.db hand --stopwords e/lists/stop.txt");
  ok("fstore select s.db hand --analysis hand --limit 60");
  CHECK(rows("train s.db --features hand --cost 0.5")[0]["micro_f1"].number ==
        table[1]["micro_f1"].number);
  CHECK(rows("train s.db --features hand --learner bayes")[0]["micro_f1"].number ==
        table[3]["micro_f1"].number);

  CHECK(plain_sql("s.db",
                  "SELECT columns, rows ->> '$[3][1]', figure ->> 'series' "
                  "FROM experiment_tables") == R"(["learner","size","micro_f1"]|60|learner)");
  CHECK(plain_sql("s.db", "SELECT count(*) FROM category_metrics WHERE model GLOB '*-*'") == "16");
  CHECK(plain_sql("s.db", "SELECT count(layout) FROM models WHERE name GLOB '*-*'") == "0");
}

TEST_CASE_FIXTURE(Lab, "a step is taken again only if its options, inputs or data have changed") {
  CHECK(steps("e/grid.toml") == "7 steps run, 0 reused");
  CHECK(steps("e/grid.toml") == "0 steps run, 7 reused");
  CHECK(steps("e/grid.toml --set size=20,30 --set learner=bayes") == "2 steps run, 3 reused");

  write("e/grid.toml", replace_all(grid_toml, "cost = 0.5", "cost = 2"));
  CHECK(steps("e/grid.toml") == "2 steps run, 5 reused");
  plain_sql("s.db", "UPDATE documents SET text = 'bo' WHERE id = 4 AND split = 'test'");
  CHECK(steps("e/grid.toml") == "4 steps run, 3 reused");
  plain_sql("s.db", "UPDATE labels SET category = 'new' WHERE document_id = 1");
  CHECK(steps("e/grid.toml") == "6 steps run, 1 reused");
  write("e/lists/stop.txt", "do\n");
  CHECK(steps("e/grid.toml") == "7 steps run, 0 reused");
  ok("fstore check s.db");
}

TEST_CASE_FIXTURE(Lab, "what is made from the user's SQL follows its tables") {
  plain_sql("s.db", "CREATE TABLE mine AS SELECT stem FROM stems ORDER BY id LIMIT 9");
  write("q.toml",
        "[[select]]\nname = 'mine'\nquery = 'SELECT * FROM mine'\n"
        "[[train]]\nname = 'mine'\nfeatures = 'mine'\nmin-documents = 1\n");
  steps("q.toml");
  plain_sql("s.db", "DELETE FROM mine WHERE rowid > 5");
  CHECK(steps("q") == "2 steps run, 0 reused");
  CHECK(plain_sql("s.db", "SELECT features FROM models") == "5");
}

TEST_CASE_FIXTURE(Lab,
                  "a run that stops keeps its finished steps, and has no tables until it ends") {
  std::string with_view = replace_all(grid_toml, "cost = 0.5", R"(cost = 0.5, view = "")");
  with_view = replace_all(with_view, R"(cost = "")", R"(cost = "", view = "absent")");
  write("e/grid.toml", replace_all(with_view, "tag =", "extra-features = '{learner.view}'\ntag ="));
  const Outcome stopped = run("fstore run s.db e/grid.toml");
  CHECK(stopped.status == 1);
  CHECK(contains(stopped.err, "e/grid.toml:16: train 'bayes-20': expected 'absent' to be a view"));
  CHECK(plain_sql("s.db", "SELECT count(*) FROM experiment_tables") == "0");
  CHECK(contains(run("fstore verify s.db").out, "has not run to its end"));

  write("e/grid.toml", grid_toml);
  CHECK(steps("e/grid.toml") == "2 steps run, 5 reused");
}

TEST_CASE_FIXTURE(Lab, "the store alone reruns an experiment, and reads no file that it names") {
  const std::string first = ok("fstore run s.db e/grid.toml --csv").out;
  ok("rm -r e");
  plain_sql("s.db", "UPDATE runs SET stale = 1 WHERE kind <> 'analysis'");
  CHECK(ok("fstore run s.db grid --csv").out == first);

  write("private.txt", "secret\n");
  plain_sql("s.db", R"(UPDATE experiments SET parameters = '{"stopwords": "private.txt"}')");
  CHECK(contains(refusal("run s.db grid"), "'private.txt' is not stored with the experiment"));
  CHECK(contains(run("fstore verify s.db").out, "is not stored with the experiment"));

  CHECK(steps("grid --set stopwords=private.txt") == "7 steps run, 0 reused");
  CHECK(plain_sql("s.db", "SELECT settings ->> 'stopwords' FROM analyses WHERE name = 'own'") ==
        "secret");
}

TEST_CASE_FIXTURE(Lab, "an experiment replaces nothing that it did not make") {
  ok("fstore train s.db --name precious");
  CHECK(contains(complaint("[[train]]\nname = 'precious'\nlearner = 'knn'"),
                 "would replace the model 'precious'"));
  CHECK(contains(complaint("[[analysis]]\nname = 'default'\nngrams = 3"),
                 "would replace the analysis 'default'"));
  steps("e/grid.toml");
  ok("fstore select s.db by-hand --analysis own");
  CHECK(contains(refusal("run s.db grid --set stopwords=none"), "the feature set 'by-hand'"));
}

TEST_CASE_FIXTURE(Lab, "a slip in the file names its line, before anything is done") {
  const std::string sound = "[[train]]\nname = 'm'\n";
  const std::pair<std::string, std::string> slips[] = {
      {"lerner = 'svm'", ":3: unknown key 'lerner'"},
      {"learner = 'smv'", ":3: learner: expected one of"},
      {"cost = '{c}'", ":3: there is no parameter 'c'"},
      {"cost = []", ":3: expected a list of one value or more"},
      {"cost = [1, 2]", ":1: the model 'm' is made twice"},
      {"cost = 1 2", ":3: "},
      {"[[trian]]", ":3: unknown key 'trian'"},
      {"[select]", ":3: expected [[select]]"},
      {"[[select]]\nby = 'ig'", ":3: expected the key 'name'"},
      {"[[select]]\nname = 's'\nquery = 'absent.sql'", ":5: absent.sql"},
      {"[[table]]\nname = 't'\nquery = 'SELECT * FROM metrix'", ":3: no such table: metrix"},
      {"[[table]]\nname = 't'\nquery = 'DELETE FROM labels'", ":3: "},
      {"[[table]]\nname = 't'\nquery = \"SELECT 1); VACUUM INTO 'x.db'; SELECT (1\"", ":3: "},
      {"[[table]]\nname = 't'\nquery = 'SELECT 1 AS a'\nfigure = { x = 'a', y = 'b' }",
       ":3: the figure needs a column 'b'"}};
  for (const auto& slip : slips) {
    const std::string said = complaint(sound + slip.first);
    CHECK_MESSAGE(contains(said, "bad.toml" + slip.second), said);
  }
  CHECK(contains(refusal("run s.db e/grid.toml --set sise=3"), "no parameter 'sise'"));
  CHECK(contains(refusal("run s.db e/grid.toml --set learner=knn"), "names from the file's list"));
  CHECK(contains(refusal("run s.db e/grid.toml --table f2"), "expected one of f1"));
  CHECK(contains(refusal("run s.db absent"), "no stored experiment 'absent'"));
}

TEST_CASE_FIXTURE(Lab,
                  "an eval step adds cross-validated figures, and parameters reach the queries") {
  write("cv.toml", R"(
    parameters.k = 3
    [[train]]
    name = "m"
    [[eval]]
    model = "m"
    folds = "{k}"
    [[table]]
    name = "a"
    query = "SELECT documents, :k + 1 AS more FROM metrics WHERE split = 'cv' || :k"
    [[table]]
    name = "b"
    query = "SELECT 'x' AS other"
  )");
  auto all = rows("run s.db cv.toml");
  REQUIRE(all.size() == 2);
  CHECK(all[0]["documents"].number == 150);
  CHECK(all[0]["more"].number == 4);
  CHECK(all[1]["other"].text == "x");
  CHECK(steps("cv") == "0 steps run, 2 reused");
  CHECK(ok("fstore run s.db cv").out ==
        "table  documents  more\na            150     4\n\ntable  other\nb      x\n");
  CHECK(contains(refusal("run s.db cv --csv"), "pass --table"));
}

TEST_CASE("the examples of docs/experiments.md run") {
  const Workspace here;
  const std::string page = read_file(source_path("docs/experiments.md"));
  here.write("sizes.toml", blocks_of(page, "toml").at(0));
  here.ok("ln -s " + shell_word(source_path("tools")));
  for (const std::string& commands : blocks_of(page, "sh")) here.ok("set -e" + commands);
  CHECK(here.plain_sql("support.db", "SELECT json_array_length(rows) FROM experiment_tables") ==
        "6");
}

TEST_CASE("both papers' files run on any labelled collection") {
  const Workspace here;
  here.write("s.csv", synthetic_csv({.documents = 80, .categories = 3, .multi_label = true}));
  here.ok("fstore ingest s.db s.csv; ln -s " + shell_word(source_path("tools/experiments")));
  here.ok("fstore run s.db experiments/pairs.toml");
  here.ok("fstore run s.db experiments/phrases.toml --set measure=ig-sum --set rho=0.6");
  CHECK(here.plain_sql("s.db",
                       "SELECT count(*), min(json_array_length(rows)) > 0 "
                       "FROM experiment_tables") == "11|1");
}
