#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <map>
#include <random>

#include "support/command.h"

using namespace fstore::testing;

namespace {

/// Tickets with a mood as their label, which every fourth lacks, and a reason, which every fifth
/// lacks. Each follows a word of the text, though not always.
std::string complaints_csv(std::string_view label_header = "label",
                           std::string_view reason_header = "Reason") {
  constexpr std::array moods{"angry", "glad"};
  constexpr std::array reasons{"late", "lost", "rude"};
  constexpr std::array airlines{"United", "Delta", "delta ", ""};
  std::mt19937 random(7);
  std::string csv = fmt::format("id,text,{},{},airline,stars\n", label_header, reason_header);
  for (int i = 1; i <= 240; ++i) {
    const std::size_t mood = random() % 2;
    const std::size_t reason = random() % 3;
    const char* said_mood = moods[random() % 6 == 0 ? 1 - mood : mood];
    const char* said_reason = reasons[random() % 6 == 0 ? (reason + 1) % 3 : reason];
    const char* airline = airlines[random() % 4];
    csv += fmt::format("{},so {} about {} w{},{},{},{},{}\n", i, said_mood, said_reason, i,
                       i % 4 == 0 ? "" : moods[mood], i % 5 == 0 ? "" : reasons[reason], airline,
                       1 + random() % 10);
  }
  return csv;
}

struct Complaints : Workspace {
  Complaints() { ok("fstore ingest s.db - --label label", complaints_csv()); }

  std::string ask(const std::string& query) const { return plain_sql("s.db", query); }
  void edit(const std::string& query) const { ok("fstore sql s.db " + shell_word(query)); }
  std::string out(const std::string& arguments) const { return ok("fstore " + arguments).out; }
  std::string stale() const {
    return ask("SELECT group_concat(name) FROM (SELECT name FROM runs WHERE stale ORDER BY 1)");
  }
};

std::string cells_under(const std::vector<JsonRow>& rows, const std::string& name) {
  std::string cells;
  for (const JsonRow& row : rows) cells += row.at(name).text + ";";
  return cells;
}

}  // namespace

TEST_CASE("a target gives what a store with that column as its label gives") {
  const Complaints here;
  here.ok("fstore ingest other.db - --label label", complaints_csv("mood", "label"));
  const auto both = [&](const std::string& verb, const std::string& rest) {
    CAPTURE(verb);
    CHECK(here.out(fmt::format("{} s.db {} --target reason --csv", verb, rest)) ==
          here.out(fmt::format("{} other.db {} --csv", verb, rest)));
  };
  both("top", "--per-category");
  both("top", "--all");
  both("select", "best --limit 5");
  both("train", "");
  both("audit", "--kind labels");
  both("audit", "--kind test-labels");
  for (const char* command :
       {"eval {} --per-category", "eval {} --confusions", "eval {} --folds 3",
        "eval {} --group airline", "predict {} --split test", "predict {} --split unlabelled",
        "export {} --format libsvm --split test", "drift {} --where 'stars > 0' --json",
        "sql {} worst_mistakes", "sql {} coverage", "sql {} 'SELECT * FROM confusions'",
        "sql {} 'SELECT * FROM model_labels ORDER BY 2'"}) {
    INFO(std::string(command));
    const std::string own = here.out(fmt::format(fmt::runtime(command), "s.db"));
    CHECK(own.size() > 60);
    CHECK(own == here.out(fmt::format(fmt::runtime(command), "other.db")));
  }
  here.ok("fstore verify s.db && fstore check s.db");
  here.edit("UPDATE slice_evaluations SET macro_f1 = 0.5 WHERE value = 'United'");
  CHECK(contains(here.run("fstore verify s.db").out, "slice_metrics"));
}

TEST_CASE("a condition gives what a store of only those documents gives") {
  const Complaints here;
  here.ok("cp s.db other.db && fstore remove other.db --where 'stars <= 4'");
  CHECK(here.out("top s.db --where 'stars > 4'") == here.out("top other.db"));
  CHECK(here.out("train s.db --where 'stars > 4' --csv") == here.out("train other.db --csv"));
  CHECK(here.out("eval s.db --folds 3") == here.out("eval other.db --folds 3"));
  CHECK(here.out("audit s.db --model default --kind labels") ==
        here.out("audit other.db --kind labels"));

  // The model of the whole store is scored on the documents that both have.
  here.out("train s.db --name whole");
  const JsonRow compared = here.rows("compare s.db default whole")[0];
  CHECK(compared.at("a").number == here.rows("eval s.db")[0].at("micro_f1").number);
  CHECK(compared.at("b").number ==
        here.rows("eval s.db --model whole --where 'stars > 4'")[0].at("micro_f1").number);
  CHECK(here.ask("SELECT documents FROM metrics WHERE model = 'whole'") ==
        here.ask("SELECT count(*) FROM documents WHERE split = 'test'"));
  here.out("train s.db --name why --target reason");
  CHECK(contains(here.refusal("compare s.db whole why"), "same --target"));
}

TEST_CASE("each group's figures are those of its documents alone") {
  const Complaints here;
  here.out("train s.db");
  const auto groups = here.rows("eval s.db --group AIRLINE");
  REQUIRE(groups.size() == 3);
  const std::array conditions{"trim(airline) LIKE 'delta'", "airline = 'united'",
                              "airline IS NULL"};
  for (const JsonRow& group : groups) {
    const std::string& value = group.at("value").text;
    const char* condition = conditions[value == "United" ? 1 : value == "null" ? 2 : 0];
    const JsonRow alone = here.rows("eval s.db --where " + shell_word(condition))[0];
    for (const char* name : {"documents", "micro_f1", "macro_f1", "micro_f1_low", "accuracy"})
      CHECK(group.at(name).number == alone.at(name).number);
  }
  CHECK(cells_under(here.rows("eval s.db --group 'iif(stars > 5, 10, 9)'"), "value") == "9;10;");
  CHECK(here.ask("SELECT count(*), sum(stale) FROM slice_metrics") == "8|0");
  here.edit("UPDATE documents SET meta = json_set(meta, '$.stars', 11) WHERE id = 1");
  CHECK(here.ask("SELECT min(stale) FROM slice_metrics") == "1");
}

TEST_CASE("a run goes stale exactly when its own rows change") {
  const Complaints here;
  here.out("train s.db --name why --target reason");
  here.out("train s.db --name united --where \"airline = 'United'\"");
  here.out("select s.db terms --target reason");
  const auto first = [&](const std::string& model, const std::string& rest) {
    return here.ask(
        fmt::format("SELECT min(id) FROM model_documents AS m JOIN documents ON id = "
                    "document_id WHERE model = '{}' AND {}",
                    model, rest));
  };
  const auto set = [&](const std::string& column, const std::string& value, const std::string& id) {
    here.edit(fmt::format("UPDATE documents SET meta = json_set(meta, '$.{}', '{}') WHERE id = {}",
                          column, value, id));
  };
  const std::string other = first("why",
                                  "m.split = 'train' AND meta ->> 'airline' = 'Delta' "
                                  "AND documents.split = 'train'");
  here.edit("UPDATE labels SET category = 'bored' WHERE document_id = " + other);
  here.ok("fstore ingest s.db - --label none", "id,text\nnew,something else\n");
  CHECK(here.stale().empty());
  CHECK(here.ask("SELECT sum(stale) FROM metrics") == "0");

  set("Reason", "dirty", first("why", "m.split = 'test'"));
  CHECK(here.stale().empty());
  CHECK(here.ask("SELECT group_concat(model) FROM metrics WHERE stale") == "why");
  set("airline", "United", other);
  CHECK(here.stale() == "united");
  here.ok("fstore ingest s.db - --label none --split train", "id,text,Reason\nlast,so lost,lost\n");
  CHECK(here.stale() == "terms,united,why");
  CHECK(contains(here.out("info s.db"), "svm, where airline = 'United'"));
  CHECK(contains(here.run("fstore verify s.db").out, "data changed"));
  CHECK(here.rows("retrain s.db").size() == 3);
  CHECK(here.stale().empty());
  here.out("verify s.db");

  here.edit("CREATE TABLE chosen AS SELECT id FROM documents WHERE id % 3");
  here.out("train s.db --name listed --where 'id IN chosen'");
  CHECK(here.rows("retrain s.db").empty());
  here.ask("DELETE FROM chosen WHERE id < 40");
  CHECK(cells_under(here.rows("retrain s.db"), "name") == "listed;");
  here.ask("DROP TABLE chosen");
  here.edit("DELETE FROM documents WHERE key = 'new'");
  CHECK(here.stale() == "listed");
  here.ok("for m in listed why united; do fstore remove s.db --model $m; done");
  here.out("remove s.db --features terms");
  CHECK(here.ask("SELECT count(*) FROM slice_documents") == "0");
}

TEST_CASE("unlabelled documents with a target are split stably, with copies together") {
  const Workspace here;
  std::string csv = "id,split,text,label,kind\n";
  for (int i = 0; i < 100; ++i) {
    csv +=
        fmt::format("a{0},,word{1} number {0},,k{1}\nb{0},,WORD{1} Number {0}.,,k{1}\n", i, i % 2);
    if (i < 20) csv += fmt::format("c{0},test,word{1} number  {0},x{1},\n", i, i % 2);
  }
  here.ok("fstore ingest s.db - --label label && fstore train s.db --target kind", csv);
  const auto ask = [&](const std::string& query) { return here.plain_sql("s.db", query); };
  const std::string seen =
      " FROM model_documents AS m JOIN documents AS d ON id = document_id WHERE key < 'c' ";
  CHECK(ask("SELECT 1" + seen + "GROUP BY copy_hash HAVING count(DISTINCT m.split) > 1").empty());
  CHECK(ask("SELECT DISTINCT m.split" + seen + "AND substr(key, 2) + 0 < 20") == "test");
  const int tested = std::stoi(ask("SELECT count(*)" + seen + "AND m.split = 'test'")) - 40;
  CHECK((tested >= 16 && tested <= 48));
  const std::string before = ask("SELECT group_concat(m.split)" + seen);
  here.ok("fstore ingest s.db - --label none", "id,text,kind\nz,word1 more,k1\n");
  CHECK(ask("SELECT group_concat(m.split)" + seen) == before);
  CHECK(ask("SELECT count(*) FROM documents WHERE split = 'unlabelled'") == "201");
}

TEST_CASE("a target's values are read as labels are") {
  const Workspace here;
  here.write("in.csv",
             "id,split,text,mood,Why Now,source\n"
             "1,train,late bag,bad,Late,mail\n"
             "2,train,late flight,bad,\" LATE \",mail\n"
             "3,train,lost bag late,bad,lost|late,chat\n"
             "4,train,lost flight,good,\"['lost', 'zebra']\",chat\n"
             "5,train,fine flight,good,[],chat\n"
             "6,train,fine bag,good,N/A,chat\n"
             "7,train,fine,good,,chat\n");
  here.ok("fstore ingest s.db in.csv --label mood && fstore train s.db --target 'why now'");
  const std::string truth =
      "SELECT group_concat(substr(split, 1, 1) || categories, ' ') FROM model_documents";
  CHECK(here.plain_sql("s.db", truth) ==
        R"(t["Late"] t["Late"] t["Late","lost"] t["lost","zebra"] t[] u[] u[])");
  CHECK(cells_under(here.rows("top s.db --where \"mood = 'BAD'\" --target source --per-category "
                              "--limit 1 --length 1"),
                    "category") == "chat;mail;");

  here.ok("fstore eval s.db --split train --group source && fstore remove s.db 1 4");
  CHECK(here.plain_sql("s.db", truth) == R"(t["Late"] t["Late","lost"] t[] u[] u[])");
  CHECK(here.plain_sql("s.db", "SELECT count(*) FROM slice_metrics") == "0");

  CHECK(contains(here.refusal("top s.db --target whynow"), "Why Now, source"));
  CHECK(contains(here.refusal("train s.db --where \"mood = bad\""), "no such column: bad"));
  CHECK(contains(here.refusal("train s.db --where \"mood = 'odd'\""), "no document meets"));
  CHECK(contains(here.refusal("train s.db --target NULL"), "has a value"));
  CHECK(contains(here.refusal("eval s.db --group 'a b c'"), "--group"));
  CHECK(contains(here.refusal("audit s.db --kind next --target source"), "own labels"));
  CHECK(contains(here.refusal("remove s.db --where \"source <> 'chat'\""), "documents.source"));
  CHECK(contains(Complaints().refusal("train s.db --target key"), "240 different values"));
}

TEST_CASE("cross-validation selects a set again on the set's own slice") {
  const Complaints here;
  here.out("select s.db why --target reason --length 1 --limit 3");
  CHECK(here.ask("SELECT group_concat(term) FROM (SELECT term FROM features ORDER BY 1)") ==
        "late,lost,rude");
  here.out("train s.db --features why");
  // Selected anew by the model's own labels, the set would hold the moods and score about .8.
  CHECK(here.rows("eval s.db --folds 3")[0].at("micro_f1").number < 0.65);
}

TEST_CASE(
    "top counts every document on request, and gives a category the terms that speak for it") {
  const Complaints here;
  const auto documents = [&](const std::string& options) {
    return here.rows("top s.db --length 1 --limit 1 " + options)[0].at("documents").text;
  };
  CHECK(documents("--by documents --all") == "240");
  CHECK(documents("--by documents") ==
        here.ask("SELECT count(*) FROM documents WHERE split = 'train'"));
  CHECK(documents("--all --category glad") ==
        here.ask(
            "SELECT count(*) FROM documents WHERE text LIKE '%glad%' AND split <> 'unlabelled'"));

  const auto both = here.rows("top s.db --per-category --leans both --limit all");
  for (const std::string side : {"for", "against"}) {
    std::vector<JsonRow> expected;
    std::map<std::string, int> taken;
    for (const JsonRow& row : both) {
      if (row.at("leans").text == side && ++taken[row.at("category").text] <= 4)
        expected.push_back(row);
    }
    CHECK(
        cells_under(here.rows(side == "for" ? "top s.db --per-category --limit 4"
                                            : "top s.db --per-category --limit 4 --leans against"),
                    "term") == cells_under(expected, "term"));
  }
}

TEST_CASE("an expression of the label gives no value to a document that is not labelled") {
  const Complaints here;
  here.edit("UPDATE documents SET no_category = 1 WHERE id = 4");
  here.out("train s.db --name glad --target \"iif(label = 'glad', 'yes', 'no')\"");
  here.out("train s.db --name same --target label");
  const auto of = [&](const std::string& model, const std::string& rest) {
    return here.ask(
        fmt::format("SELECT count(*) FROM model_documents WHERE model = '{}' AND {}", model, rest));
  };
  CHECK(of("glad", "split = 'unlabelled'") == "59");
  CHECK(of("glad", R"(document_id = 4 AND categories = '["no"]')") == "1");
  CHECK(of("same", "document_id = 4 AND split <> 'unlabelled'") == "1");

  here.out("train s.db --name why --target reason");
  const auto groups =
      here.rows("eval s.db --model why --group \"iif(label = 'glad', 'yes', 'no')\"");
  CHECK(cells_under(groups, "value") == "no;yes;null;");
  CHECK(here.rows("predict s.db --model why --where 'label IS NULL'").size() == 60);
}

TEST_CASE("an expression must be about one document") {
  const Complaints here;
  for (const std::string option : {"top s.db --where", "top s.db --target", "remove s.db --where"})
    CHECK(contains(here.refusal(option + " 'length(text) > avg(length(text))'"), "aggregate"));
  here.out("top s.db --where 'stars > (SELECT avg(meta ->> '\\''stars'\\'') FROM documents)'");
}

TEST_CASE("a run notices a change in a column or a view that no trigger watches") {
  const Complaints here;
  here.edit("ALTER TABLE documents ADD COLUMN Team TEXT DEFAULT 'a'");
  here.edit(
      "CREATE TABLE hints AS SELECT id AS document_id, 'f' AS feature, 1 AS value FROM documents");
  here.out("train s.db --name team --where \"team = 'a'\"");
  here.out("train s.db --name keyed --where \"key NOT LIKE 'x%'\"");
  here.out("train s.db --name hinted --target reason --extra-features hints");
  const auto retrained_after = [&](const std::string& edit) {
    here.ask(edit);
    return cells_under(here.rows("retrain s.db"), "name");
  };
  CHECK(retrained_after("UPDATE documents SET team = 'b' WHERE id < 20") == "team;");
  CHECK(retrained_after("UPDATE documents SET key = 'x' || key WHERE id < 20") == "keyed;");
  // Every fourth document is unlabelled, and every fifth has no reason.
  CHECK(retrained_after("UPDATE hints SET value = 2 WHERE document_id % 5 = 0").empty());
  CHECK(retrained_after("UPDATE hints SET value = 3 WHERE document_id % 4 = 0") == "hinted;");
}

TEST_CASE("a target is the same however it is spelt") {
  const Complaints here;
  here.out("train s.db --target reason --learner knn --where 'stars > 1'");
  const std::string audit = "audit s.db --kind test-labels --csv --where 'stars > 1' --target ";
  CHECK(here.out(audit + "REASON") == here.out(audit + "reason"));
  here.out("eval s.db --target '\"Reason\"' --where 'STARS>1'");
  CHECK(here.ask("SELECT count(*) FROM slice_metrics") == "0");
  here.ok("fstore eval s.db --group airline && fstore eval s.db --group Airline --target Reason");
  CHECK(here.ask("SELECT count(*) FROM slice_metrics") == "3");
  here.out("eval s.db --where \"airline GLOB 'Delta*'\"");
  here.out("eval s.db --where \"airline GLOB 'delta*'\"");
  CHECK(here.ask("SELECT count(*) FROM slice_metrics") == "5");
  here.out("verify s.db");
}

TEST_CASE("drift takes a split of the model's target, as predict does") {
  const Complaints here;
  here.out("train s.db --target reason");
  here.run("fstore drift s.db --split unlabelled");
  CHECK(here.ask("SELECT texts FROM drift_runs") == "48");
}

TEST_CASE("a target's value that only test documents have stays there, and is named") {
  const Complaints here;
  here.out("train s.db --target reason");
  const std::string tested =
      "SELECT group_concat(document_id) FROM model_documents WHERE split = 'test'";
  const std::string before = here.ask(tested);
  here.edit(
      "UPDATE documents SET meta = json_set(meta, '$.Reason', 'rare') WHERE id = (SELECT "
      "min(document_id) FROM model_documents WHERE split = 'test' AND document_id % 4 = 0)");
  CHECK(contains(here.ok("fstore train s.db --target reason").err, "no such category: rare"));
  CHECK(here.ask(tested) == before);
}

TEST_CASE("reading only the edited documents gives the slices that reading all of them gives") {
  const Complaints here;
  here.edit(
      "UPDATE documents SET text = 'copy ' || (id % 24), meta = json_set(meta, '$.day', "
      "'3/4/2025') WHERE id <= 72");
  here.edit("UPDATE documents SET meta = json_set(meta, '$.day', '2025-04-01') WHERE id > 72");
  here.out("train s.db --name why --target reason --where 'stars > 3'");
  here.out("train s.db --name glad --where \"label = 'glad' OR airline = 'united'\"");
  here.out("train s.db --name april --where \"fs_period(meta, 'day') = '2025-04'\"");
  here.out("select s.db terms --target \"label || airline\"");
  const std::array edits{
      "INSERT OR IGNORE INTO labels SELECT id, 'glad' FROM documents WHERE id = {0}",
      "DELETE FROM labels WHERE document_id = {0}",
      "UPDATE documents SET split = iif(split = 'test', 'train', 'test') WHERE id = {0}",
      "UPDATE documents SET meta = json_set(meta, '$.Reason', iif({0} % 8, 'NEW', 'new'), "
      "'$.stars', 9) WHERE id = {0}",
      "UPDATE documents SET text = 'copy ' || ({0} % 7 * 4) WHERE id = {0}",
      "DELETE FROM documents WHERE id = {0}",
      "REPLACE INTO documents (key, text, split) VALUES ({0}, 'copy 8', 'test')",
      "UPDATE documents SET meta = json_set(meta, '$.day', '13/4/2025') WHERE id = {0} + 100"};
  const std::string rows = "SELECT * FROM slice_documents";
  std::mt19937 random(3);
  for (std::size_t step = 0; step < 3 * edits.size(); ++step) {
    const std::string edit =
        fmt::format(fmt::runtime(edits[step % edits.size()]), 4 + 4 * (random() % 9));
    CAPTURE(edit);
    here.edit(edit);
    if (step % 5 == 0) {
      here.ok("fstore ingest s.db - --label label --split test",
              fmt::format("id,text,label,Reason,stars\nn{0},copy {0},glad,Lost,{1}\n", step,
                          step == 20 ? "many" : "5"));
    }
    // A slice with no rows is read in full.
    here.ok("cp s.db full.db");
    here.plain_sql(
        "full.db",
        "DELETE FROM slice_documents; INSERT INTO edits (document_id, changed) VALUES (1, 'meta')");
    here.out("info full.db");
    const auto folded = [&](const char* store) {
      return here.plain_sql(
          store,
          "SELECT slice_id, document_id, text_hash, split, lower(categories) FROM slice_documents");
    };
    REQUIRE(folded("s.db") == folded("full.db"));
  }
  const std::string kept = here.ask(rows);
  here.out("check s.db --rebuild");
  CHECK(here.ask(rows) == kept);

  // A row that is wrong in the table stays so, because an edit of another document does not read
  // it.
  here.ask("UPDATE slice_documents SET text_hash = 0 WHERE document_id = 201");
  here.edit("DELETE FROM labels WHERE document_id = 202");
  CHECK(here.ask("SELECT DISTINCT text_hash FROM slice_documents WHERE document_id = 201") == "0");
}

TEST_CASE("a report on a model whose slice is now empty counts no other document") {
  const Complaints here;
  here.out("train s.db --where \"airline = 'United'\"");
  here.out("remove s.db --where \"airline = 'United'\"");
  CHECK(contains(here.out("report s.db -o -"), ">0 texts."));
}
