// top, select and judge, and the SQL functions behind them.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

struct Ingested : SyntheticStore {
  Ingested() : SyntheticStore({.documents = 100, .multi_label = true}) {}

  /// What the shell says to statements that fail, a line for each.
  std::string errors(const std::string& script) const {
    const Outcome outcome = run(R"(sqlite3 -cmd ".load '$FSTORE_EXTENSION'" s.db)", script);
    CHECK(outcome.status == 1);
    CHECK(outcome.out == "");
    return outcome.err;
  }

  /// Checks that both queries give the same rows in any order, and some.
  void check_same(const std::string& left, const std::string& right) const {
    CAPTURE(left);
    CHECK(ask(fmt::format("CREATE TEMP TABLE l AS {}; CREATE TEMP TABLE r AS {};"
                          "SELECT count(*) > 0, count(*) - (SELECT count(*) FROM r),"
                          "(SELECT count(*) FROM (SELECT * FROM l EXCEPT SELECT * FROM r)) FROM l",
                          left, right)) == "1|0|0");
  }

  void check_top(const std::string& options, const std::string& query) const {
    CAPTURE(options);
    const auto listed = rows("top s.db --limit 30 " + options);
    const auto plain = rows(
        "sql s.db " + shell_word(query + " ORDER BY score DESC, documents DESC, term LIMIT 30"));
    REQUIRE(listed.size() == 30);
    for (std::size_t i = 0; i < listed.size(); ++i) {
      CHECK(listed[i].at("term").text == plain.at(i).at("term").text);
      CHECK(listed[i].at("score").number == doctest::Approx(plain[i].at("score").number));
    }
  }
};

}  // namespace

TEST_CASE("the counts of fs_contingency are those of the plain views") {
  Ingested().check_same(
      "SELECT term, category, a, b, c, d FROM fs_contingency",
      "WITH train AS (SELECT id FROM documents WHERE split = 'train'),"
      "held AS MATERIALIZED (SELECT DISTINCT term, id FROM train JOIN occurrences ON document_id = "
      "id),"
      "sizes AS MATERIALIZED (SELECT category, count(*) AS size FROM labels"
      "  WHERE document_id IN train GROUP BY 1) "
      "SELECT term, category, a, n - a, size - a, (SELECT count(*) FROM train) - n - size + a FROM "
      "("
      "  SELECT term, category, size, count(*) AS n, sum(EXISTS (SELECT 1 FROM labels AS l"
      "    WHERE document_id = id AND l.category = sizes.category)) AS a"
      "  FROM held, sizes GROUP BY 1, 2)");
}

TEST_CASE("top equals the plain aggregate, for a named measure or an expression") {
  const Ingested here;
  for (const auto& [measure, value] :
       std::map<std::string, std::string>{{"df", "fs_df(a, b, c, d)"},
                                          {"ig", "fs_ig(a, b, c, d)"},
                                          {"chi2", "fs_chi2(a, b, c, d)"},
                                          {"or", "fs_or(a, b, c, d)"},
                                          {"'(c - b) / (a + 2)'", "1.0 * (c - b) / (a + 2)"},
                                          {"'fs_bns(a, b, c, d) * a'", "fs_bns(a, b, c, d) * a"}}) {
    for (const std::string combine : {"avg", "max", "sum"}) {
      here.check_top(
          fmt::format("--by {} --combine {}", measure, combine),
          fmt::format(
              "SELECT term, documents, {}({} * {}) AS score FROM fs_contingency GROUP BY term",
              combine == "max" ? "max" : "sum", value, combine == "avg" ? "share" : "1"));
    }
    here.check_top(
        fmt::format("--by {} --category c1 --leans both --length 1-3 --fields text", measure),
        fmt::format("SELECT term, documents, {} AS score FROM "
                    "fs_contingency(NULL, '1-3', 'text') WHERE category = 'c1'",
                    value));
  }
  here.check_top(
      "--by novelty --category c2 --length 3 --window 1,2,1",
      "SELECT * FROM fs_novelty(NULL, 3, NULL, '1,2,1') WHERE category = 'c2' AND inside");
}

TEST_CASE("novelty worked out in SQL equals fs_novelty") {
  const Ingested here;
  here.plain_sql("s.db", "UPDATE documents SET text = text || ' été 中国 é ж ab' WHERE id % 3 = 0");
  for (const int length : {1, 2, 4}) {
    std::map<std::string, double> scores;
    for (const JsonRow& row : here.rows(
             fmt::format("top s.db --by novelty --category c0 --limit all --length {}", length)))
      scores[row.at("term").text] = row.at("score").number;
    const auto rows =
        here.rows(fmt::format("sql s.db novelty_in_sql category=c0 limit=-1 length={}", length));
    CHECK(rows.size() == scores.size());
    CHECK(rows.size() > 50);
    for (const JsonRow& row : rows)
      REQUIRE(row.at("score").number == doctest::Approx(scores.at(row.at("term").text)));
  }
}

TEST_CASE("each kind of feature set holds the terms that it should") {
  const Ingested here;
  const auto check_set = [&](const std::string& name, const std::string& options,
                             const std::string& expected) {
    here.ok(fmt::format("fstore select s.db {} {}", name, options));
    here.check_same(
        fmt::format("SELECT term, category, field FROM features WHERE feature_set = '{}'", name),
        expected);
  };
  const std::string every = "SELECT term, NULL, 'title,text' FROM fs_vocabulary ";
  const std::string commonest = every + "ORDER BY documents DESC, term LIMIT ";
  check_set("few", "--by documents --limit 9", commonest + "9");
  check_set("alike", "--by documents --limit-like few", commonest + "9");
  check_set("reduced", "--by documents --reduce 0.8",
            commonest + "(SELECT round(count(*) * 0.2) FROM fs_vocabulary(NULL, 1))");
  check_set("pairs", "--length 2 --min-documents 2", every + "WHERE length = 2 AND documents > 1");
  check_set("each", "--per-category --cutoff 8 --fields text",
            "SELECT term, category, 'text' FROM fs_contingency(NULL, NULL, 'text') "
            "WHERE fs_chi2(a, b, c, d) >= 8");
  check_set("own", "--by novelty --per-category",
            "SELECT DISTINCT term, category, 'title,text' FROM fs_novelty WHERE +selected");
  check_set("novel", "--by novelty",
            "SELECT DISTINCT term, NULL, field FROM features WHERE feature_set = 'own'");
  check_set("joined", "--union few,novel --headlines",
            "SELECT term, NULL, field FROM features WHERE feature_set IN ('few', 'novel') UNION "
            "SELECT term, NULL, 'title' FROM fs_vocabulary(NULL, 1, 'title')");
  check_set("asked", "--query \"SELECT term FROM fs_vocabulary WHERE term < 'd'\"",
            every + "WHERE term < 'd'");

  here.check_same(
      "SELECT document_id, feature_id, count FROM feature_matrix WHERE feature_set = 'joined'",
      "SELECT document_id, feature_id, sum(count) FROM features AS f, fs_occurrences(f.term) AS o "
      "WHERE feature_set = 'joined' AND instr(f.field, o.field) GROUP BY 1, 2");
  CHECK(here.ask("SELECT options ->> 'reduce' FROM runs WHERE name = 'reduced'") == "0.8");
  CHECK(contains(here.refusal("select s.db x --union few,novel --limit 5"), "--limit"));
  CHECK(contains(here.refusal("select s.db x --limit 5 --reduce 0.5"), "only one"));
  CHECK(contains(here.refusal("select s.db x --by 'a + e'"), "chi2"));
  CHECK(contains(here.refusal("top s.db --category nosuch"), "c0"));
}

TEST_CASE("judge gives the share of phrases among the best terms, and their means") {
  const Ingested here;
  double phrases = 0;
  double documents = 0;
  for (const JsonRow& row : here.rows("top s.db --length 1-3 --limit 80")) {
    phrases += contains(row.at("term").text, " ") ? 1 : 0;
    documents += row.at("documents").number;
  }
  here.ok("fstore select s.db best --length 1-3 --limit 200");
  const JsonRow all = here.rows("judge s.db best --sizes 80").back();
  CHECK(phrases > 0);
  CHECK(all.at("penetration").number == doctest::Approx(phrases / 80));
  CHECK(all.at("mean_documents").number == doctest::Approx(documents / 80));
}

TEST_CASE("a term is shown in its commonest wording, and in its sentences") {
  const Workspace here;
  here.write("d.csv",
             "split,text,label\ntrain,Banks met. Interest  Rates rose. Gold fell.,a\n"
             "train,interest rates and an interest rate,a\ntrain,wheat 5551234567,b\n");
  here.ok("fstore ingest s.db d.csv");
  CHECK(here.rows("top s.db --by documents --length 2")[0]["wording"].text == "interest rates");
  CHECK(here.sql("s.db", "SELECT * FROM fs_kwic('interest rate') LIMIT 1") ==
        "1|text||Interest Rates|rose.");
  CHECK(here.sql("s.db", "SELECT * FROM fs_occurrences('interest rate')") == "1|text|1\n2|text|2");
  CHECK(!contains(here.ok("fstore top s.db --limit all").out, "555"));
}

TEST_CASE("a wording follows edits, in a long text too") {
  const Workspace here;
  here.write("d.csv", "split,text,label\ntrain,Rates" + std::string(200'000, ' ') + "fell,a\n");
  here.ok("fstore ingest s.db d.csv");
  CHECK(here.sql("s.db",
                 "SELECT fs_wording('rate'), fs_wording('fell');"
                 "UPDATE documents SET text = 'they rated' || substr(text, 6);"
                 "SELECT fs_wording('rate'), fs_wording('fell')") == "rates|fell\nrated|fell");
}

TEST_CASE("a typed phrase becomes a term, and stems are not stemmed again") {
  const Workspace here;
  here.write("d.csv",
             "text,label\nUniversity fees,a\ngovernments,a\nthe government,a\ngovernmental,a\n");
  here.ok("fstore ingest s.db d.csv && fstore analysis s.db sorted --order sorted");
  CHECK(
      here.sql(
          "s.db",
          "SELECT fs_term('University, Fees'), fs_term('univers fee'), fs_stem('univers'), "
          "fs_term('university fees', 'sorted'), fs_term('...') IS NULL, fs_term('government')") ==
      "univers fee|univers fee|univ|fee univers|1|govern");
}

TEST_CASE("a condition gives the same rows whether or not it is pushed down") {
  const Ingested here;
  here.ok("fstore train s.db");
  const std::string pair =
      here.ask("SELECT term FROM fs_contingency WHERE length = 2 AND a > 2 LIMIT 1");
  for (const std::string table :
       {"fs_contingency(NULL, '1-3')", "fs_contenders(NULL, NULL, NULL, 'df', 900)", "fs_novelty",
        "fs_weights('default')"}) {
    std::vector<std::string> conditions{
        "@category = 'c1'", "@category IN ('c0', 'c3', 'none')", "@category = 'C1' COLLATE NOCASE",
        "@term = '" + pair + "' OR @term = 'ba'", "@term = '" + pair + "' OR @category = 'c0'"};
    if (!table.starts_with("fs_weights"))
      conditions.insert(conditions.end(),
                        {"@length > 1", "@length < 2 OR @category = 'c2'", "@length = 2.0"});
    if (table.starts_with("fs_cont"))
      conditions.insert(conditions.end(),
                        {"@a > 0 AND @category IN ('c0', 'c1')", "@a >= 3", "@a > -1", "@a > 1.5"});
    if (table == "fs_novelty") conditions.emplace_back("@selected = 1");
    for (const std::string& condition : conditions) {
      const std::string query = fmt::format("SELECT * FROM {} WHERE {}", table, condition);
      here.check_same(replace_all(query, "@", ""), replace_all(query, "@", "+"));
    }
  }
}

TEST_CASE("grouping by term is right, with or without an order") {
  const Ingested here;
  for (const std::string rows :
       {"fs_contingency", "fs_contingency WHERE category IN ('c0', 'c2')",
        "fs_vocabulary WHERE length IN (2, 1)", "fs_contenders WHERE best = 50"}) {
    const std::string query = "SELECT term, sum(documents) FROM " + rows;
    here.check_same(query + " GROUP BY term", query + " GROUP BY +term");
    for (const std::string order : {"term", "term DESC"}) {
      CHECK((here.ask(fmt::format("{} GROUP BY term ORDER BY {}", query, order)) ==
             here.ask(fmt::format("{} GROUP BY +term ORDER BY +{}", query, order))));
    }
  }
}

TEST_CASE("every function passes NULL through, and refuses what it cannot use") {
  const Ingested here;
  here.ok("fstore train s.db");
  std::string nulls;
  std::vector<std::string> refused;
  for (const JsonRow& function : here.rows("sql s.db \"SELECT name, narg, type FROM "
                                           "pragma_function_list WHERE name GLOB 'fs_*'\"")) {
    const auto call = [&](const std::string& first, const std::string& others) {
      std::vector<std::string> arguments(std::lround(function.at("narg").number), others);
      arguments[0] = first;
      return fmt::format("SELECT {}({})", function.at("name").text, join(arguments, ", "));
    };
    nulls += call("NULL", "1") + " IS NULL;\n";
    refused.push_back(call("x'00'", "1"));
    if (function.at("narg").number == 4)
      refused.insert(refused.end(), {call("-1", "1"), call("'many'", "1"), call("9e999", "1")});
  }
  for (const char* table :
       {"fs_terms(NULL)", "fs_occurrences(NULL)", "fs_kwic(NULL)", "fs_classify('default', NULL)",
        "fs_explain(NULL, 'a')", "fs_weights(NULL)", "fs_rules(NULL)", "fs_vectors(NULL)",
        "fs_contingency(NULL, '1-32') WHERE term = fs_term('...')"}) {
    nulls += fmt::format("SELECT count(*) = 0 FROM {};\n", table);
  }
  CHECK(!contains(here.ask(nulls), "0"));

  for (const JsonRow& table :
       here.rows("sql s.db \"SELECT name FROM pragma_module_list WHERE name GLOB 'fs_*'\"")) {
    refused.push_back(fmt::format("SELECT * FROM {}(x'00')", table.at("name").text));
    refused.push_back(fmt::format("SELECT * FROM {}{}", table.at("name").text,
                                  contains("fs_weights fs_rules", table.at("name").text)
                                      ? "('nosuch')"
                                      : "('nosuch', 'nosuch')"));
  }
  refused.insert(
      refused.end(),
      {"SELECT fs_stem('a', 'nosuch')", "SELECT * FROM fs_vectors('default', 'nosuch')",
       "SELECT fs_wording('a', 'nosuch')", "SELECT fs_predict('nosuch', 'a')",
       "SELECT fs_measure('nosuch', 1, 1, 1, 1)", "SELECT fs_g2(2, 1, 1, 1)",
       "SELECT fs_precision_at(1, 1, 0)", "SELECT fs_calibration_error(2, 1)",
       "SELECT * FROM fs_kwic('a', NULL, -1)", "SELECT * FROM fs_contingency(NULL, 0)",
       "SELECT * FROM fs_vocabulary(NULL, 1, 'body')",
       "SELECT * FROM fs_contenders WHERE best = -1", "SELECT * FROM fs_windows(NULL, 16)",
       "SELECT * FROM fs_novelty WHERE given_category = 'nosuch'"});
  const std::string errors = here.errors(join(refused, ";\n") + ";\n");
  for (std::size_t i = 0; i < refused.size(); ++i)
    CHECK_MESSAGE(contains(errors, fmt::format("line {}: fs_", i + 1)), refused[i]);
}

TEST_CASE("a stored view may call a pure function, and none that reads the store") {
  const Ingested here;
  here.ask(
      "CREATE VIEW pure AS SELECT fs_df(1, 0, 3, 0); CREATE VIEW worded AS SELECT fs_wording('a');"
      "CREATE VIEW listed AS SELECT * FROM fs_vocabulary;");
  CHECK(here.ask("PRAGMA trusted_schema = off; SELECT * FROM pure") == "0.25");
  CHECK(contains(here.errors("SELECT * FROM worded"), "unsafe use"));
  CHECK(contains(here.errors("SELECT * FROM listed"), "unsafe use"));
  constexpr int deterministic = 0x800;
  CHECK(
      here.ask(fmt::format("SELECT DISTINCT name FROM pragma_function_list WHERE name GLOB 'fs_*' "
                           "AND NOT flags & {} ORDER BY 1",
                           deterministic)) ==
      "fs_category\nfs_fit\nfs_measure\nfs_model\nfs_period\nfs_predict\nfs_term\nfs_threshold\nfs_"
      "wording");
}
