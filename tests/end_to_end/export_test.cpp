#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

#include "base/strings.h"
#include "support/command.h"
#include "support/needs.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

struct Exporting : Workspace {
  explicit Exporting(const Synthetic& shape = {.documents = 400}) {
    ok("fstore ingest s.db - && fstore train s.db", synthetic_csv(shape));
  }
};

double number_after(const std::string& text, const std::string& marker) {
  return std::stod(text.substr(text.find(marker) + marker.size()));
}

}  // namespace

TEST_CASE("LIBLINEAR learns from exported vectors, with one label or one category") {
  const std::string job =
      "for split in train test; do fstore export s.db --split $split -o $split.svm $more || exit; "
      "done\n"
      "liblinear-train -q train.svm model && liblinear-predict test.svm model predicted";
  const Exporting single;
  CHECK(number_after(single.ok(job).out, "Accuracy = ") > 75);
  CHECK(single.ok("head -1 test.svm.labels.jsonl").out == "{\"label\":1,\"category\":\"c0\"}\n");
  CHECK(single.ok("cut -d' ' -f1 test.svm").out ==
        single.plain_sql("s.db",
                         "SELECT substr(category, 2) + 1 FROM labels WHERE document_id % 4 = 0 "
                         "ORDER BY document_id") +
            "\n");

  const Exporting multi({.documents = 400, .multi_label = true});
  CHECK(contains(multi.ok("fstore export s.db -o all.svm").err, "--category"));
  CHECK(number_after(multi.ok("more='--category C2'\n" + job).out, "Accuracy = ") > 80);
}

TEST_CASE("SciPy reads a feature set's matrix, whose named cells are those of the plain view" *
          needs_scikit_learn()) {
  const Exporting here({.documents = 60});
  here.ok(
      "fstore select s.db best --length 1-2 --limit 150 --headlines && fstore export s.db "
      "--features best --split test -o m.mtx");
  const Outcome cells = here.ok(reference_python() + " - | LC_ALL=C sort", R"(
import json, scipy.io
rows, columns = ([json.loads(line) for line in open(f"m.mtx.{name}.jsonl")] for name in ("rows", "columns"))
matrix = scipy.io.mmread("m.mtx")
assert matrix.shape == (len(rows), len(columns))
for i, j, count in zip(matrix.row, matrix.col, matrix.data):
    print(rows[i]["id"], columns[j]["field"], columns[j]["term"], int(count), sep="|")
)");
  CHECK(cells.out.size() > 500);
  CHECK(cells.out == here.plain_sql("s.db", R"(
      SELECT key || '|' || field || '|' || term || '|' || count FROM documents
      JOIN feature_matrix ON document_id = id JOIN features USING (feature_set, feature_id)
      WHERE split = 'test' ORDER BY 1)") +
                         "\n");
}

TEST_CASE("fastText learns from exported lines, in which no text can pass for a label") {
  const Exporting here;
  here.ok(
      "fstore export s.db --split train -o train.ft && fstore export s.db --split test --format "
      "fasttext >test.ft");
  const std::string tested =
      here.ok("fasttext supervised -input train.ft -output m -thread 1 -epoch 25 -lr 1 -dim 10 "
              "-verbose 0 && fasttext test m.bin test.ft")
          .out;
  CHECK(number_after(tested, "N\t") == 100);
  CHECK(number_after(tested, "P@1\t") > 0.7);

  here.ok("fstore ingest odd.db -",
          "title,text,label\nA title,\"two\nlines __label__x </s>\",lost card\n");
  CHECK(here.ok("fstore export odd.db --format fasttext").out ==
        "__label__lost_card A title two lines __label_ _x </s >\n");
}

TEST_CASE("JSON Lines hold each document exactly") {
  const Workspace here;
  here.ok("fstore ingest s.db -",
          "id,split,text,labels,year\nk,dev,\"=a \"\"b\"\"\nc\",x|y,1987\n");
  CHECK(
      here.ok("fstore export s.db --format jsonl").out ==
      R"({"id":"k","split":"dev","title":"","text":"=a \"b\"\nc","labels":["x","y"],"meta":{"year":1987}})"
      "\n");
}

TEST_CASE("a model-only store predicts the same, and holds nothing else of the training data") {
  const Exporting here({.documents = 100, .multi_label = true});
  here.ok("fstore ingest s.db -", "id,split,text,labels\nprivatekey,train,quokkaz do,c0\n");
  const std::string texts =
      here.plain_sql("s.db", "SELECT text FROM documents WHERE split = 'test'");
  for (const std::string learner : {"svm", "bayes", "rules"}) {
    CAPTURE(learner);
    here.ok("rm -f m.db; fstore train s.db --min-documents 2 --learner " + learner +
            " && fstore export s.db -o m.db");
    CHECK(here.ok("fstore predict m.db --json", texts).out ==
          here.ok("fstore predict s.db --json", texts).out);
  }
  here.ok("fstore check m.db && fstore info m.db");
  CHECK(here.sql("m.db", "SELECT count(*) > 0 FROM fs_classify('default', 'do gu')") == "1");
  CHECK(here.run("grep --count -e quokkaz -e privatekey m.db").out == "0\n");
  CHECK(here.plain_sql("m.db",
                       "SELECT 1 FROM documents UNION SELECT 1 FROM stems UNION SELECT 1 FROM "
                       "predictions UNION SELECT 1 FROM model_chunks WHERE part = 'documents'") ==
        "");
  CHECK(std::filesystem::file_size(here.path("m.db")) < 200'000);

  here.ok("fstore train s.db --learner knn");
  CHECK(contains(here.refusal("export s.db -o knn.db"), "kNN"));
}

TEST_CASE("export overwrites no database, and leaves nothing behind when it fails") {
  const Exporting here({.documents = 40});
  here.ok("cp s.db other.db; ln -s s.db link; ln s.db m.svm.rows.jsonl");
  for (const std::string target :
       {"s.db", "./link", "other.db", "s.db-journal", "s.db-wal", "m.svm"}) {
    CHECK(
        contains(here.refusal("export s.db --format libsvm -o " + target), "overwrite a database"));
  }
  CHECK(contains(here.refusal("export s.db -o x.svm --model absent"), "no model named"));
  CHECK(contains(here.refusal("export s.db -o x.bin"), "--format"));
  CHECK(contains(here.refusal("export s.db -o x.db --split test"), "does not apply"));
  CHECK(contains(here.refusal("export s.db -o nowhere/x.svm"), "cannot write"));
  CHECK(here.ok("ls").out == "link\nm.svm.rows.jsonl\nother.db\ns.db\n");
}
