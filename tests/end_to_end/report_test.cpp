#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdlib>

#include "api/report/excerpt.h"
#include "base/strings.h"
#include "support/command.h"
#include "support/needs.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

constexpr std::string_view markup = R"x(</script><img src=x onerror="alert(1)">{{store}}<!--)x";

bool has_chromium() { return std::system("command -v chromium >/dev/null") == 0; }

/// The page without its scripts and styles.
std::string report_of(const Workspace& here, const std::string& options = "") {
  here.ok("fstore report s.db -o r.html " + options);
  const std::string page = read_file(here.path("r.html"));
  const std::size_t begin = page.find("<header>");
  return page.substr(begin, page.find("</footer>") - begin);
}

/// Markup in every kind of name and text that the page shows.
void make_awkward_store(const Workspace& here) {
  here.write("s.csv", synthetic_csv({.documents = 400, .categories = 20}));
  here.ok("fstore ingest s.db s.csv");
  here.ok("fstore sql s.db - m=" + shell_word(std::string(markup)), R"(
    UPDATE labels SET category = :m WHERE category = 'c1';
    UPDATE labels SET category = printf('%.300c', 'w') WHERE category = 'c2';
    UPDATE documents SET key = key || :m, title = :m || title, text = text || ' ' || :m;
    INSERT INTO documents (key, split, text) VALUES (CAST(x'ff' AS TEXT), :m, :m), (NULL, :m, :m);
    INSERT INTO experiments VALUES (:m, :m, :m, '{}', '', '{}'), ('unfinished', '', '', '{}', '', '{}');
    INSERT INTO experiment_tables VALUES (:m, 1, :m, :m, :m, '', json_array('size', :m, 'by'),
      json_array(json_array(100, 0.75, :m), json_array(10, 0.5, :m), json_array(10, 0.25, 'df'),
                 json_array(100, NULL, 'df')),
      json_object('kind', 'line', 'x', 'size', 'y', :m, 'series', 'by', 'log_x', json('true'))))");
  here.ok("fstore train s.db --name " + shell_word(std::string(markup)));
  here.ok("fstore audit s.db");
}

}  // namespace

TEST_CASE("the report grows with the store, from no model to an audited one") {
  const Workspace here;
  ingest_sample(here);
  std::string page = report_of(here);
  CHECK(contains(page, "No model has been scored yet"));
  CHECK(contains(page, "<bdi class=\"chip\">invoice</bdi>"));

  here.ok("fstore train s.db --name lean --figures-only");
  page = report_of(here);
  CHECK(contains(page, "<bdi>lean</bdi>"));
  CHECK_FALSE(contains(page, "Calibration"));

  // From three words a text, the model makes a mistake to show.
  here.ok("fstore train s.db --blocks text:1^3 && fstore audit s.db");
  page = report_of(here);
  const std::string f1 = here.plain_sql(
      "s.db", "SELECT printf('%.3f', micro_f1) FROM metrics WHERE model = 'default'");
  CHECK(contains(page, "<dt>Micro-F1</dt><dd class=\"figure\">" + f1));
  CHECK(contains(page, "Mistakes of <bdi>default</bdi>"));
  CHECK(contains(page, "Doubtful training labels"));
  CHECK_FALSE(contains(page, "out of date"));
  CHECK(report_of(here, "--threads 1") == page);
  CHECK_FALSE(contains(report_of(here, "--model lean"), "Mistakes of"));

  here.plain_sql("s.db", "DELETE FROM documents WHERE id = 1");
  CHECK(contains(report_of(here), "out of date"));
  here.plain_sql("s.db", "DELETE FROM documents");
  CHECK_FALSE(contains(report_of(here), "Distinctive phrases"));
}

TEST_CASE("the precision-recall curve passes through the figures of a plain count") {
  const Workspace here;
  here.write("s.csv", synthetic_csv({.documents = 120, .multi_label = true}));
  here.ok("fstore ingest s.db s.csv && fstore train s.db");
  const auto curve = here.rows("sql s.db report/precision_recall model=default split=test");
  const auto plain = here.rows("sql s.db -", R"(
    WITH scored AS MATERIALIZED (
      SELECT score, (document_id, category) IN labels AS hit FROM predictions),
    cuts AS (
      SELECT avg(b.hit) AS precision, total(b.hit) / (SELECT sum(hit) FROM scored) AS recall
      FROM (SELECT DISTINCT score FROM scored) AS a JOIN scored AS b ON b.score >= a.score
      GROUP BY a.score)
    SELECT round(recall, 2) AS x, round(max(precision), 4) AS y FROM cuts GROUP BY x)");
  REQUIRE(curve.size() == plain.size());
  CHECK(curve.size() > 20);
  for (std::size_t i = 0; i < curve.size(); ++i) {
    CHECK(curve[i].at("x").number == plain[i].at("x").number);
    CHECK(curve[i].at("y").number == plain[i].at("y").number);
  }
}

TEST_CASE("the report leaves the store as it was, and is never written over it") {
  const Workspace here;
  ingest_sample(here);
  here.ok("fstore train s.db && ln -s s.db soft && ln s.db hard && cp s.db other.db");
  for (const std::string path : {"s.db", "./s.db", "soft", "hard", "s.db-journal", "other.db"})
    CHECK(contains(here.refusal("report s.db -o " + path), "would overwrite a database"));
  CHECK(contains(here.refusal("report s.db -o nowhere/r.html"), "cannot write"));
  here.write("r.html", "earlier");
  CHECK(contains(here.refusal("report s.db -o r.html --model none"), "none"));
  CHECK(here.ok("cat r.html*").out == "earlier");

  here.ok("chmod a-w s.db && fstore report s.db -o r.html && cmp s.db other.db");
  CHECK(contains(read_file(here.path("r.html")), "default-src 'none'"));
}

TEST_CASE("an excerpt keeps its highlights, and cuts no character in two") {
  std::string text;
  for (int i = 0; i < 1000; ++i) text += i == 500 ? "麦" : "雨";
  const auto stretches = excerpt(text, {{{1500, 1503}, "first"}, {{1500, 1506}, "overlapping"}});
  REQUIRE(stretches.size() == 3);
  CHECK(stretches[1].text == "麦");
  CHECK(stretches[1].style == "first");
  CHECK(stretches[0].text.size() < 200);
  CHECK(replace_all(stretches[0].text + stretches[2].text, "雨", "") == " …  … ");
}

TEST_CASE("the report shows markup in texts and names as text") {
  const Workspace here;
  make_awkward_store(here);
  const std::string page = report_of(here);
  CHECK(contains(page, "&lt;/script&gt;&lt;img src=x onerror=&quot;alert(1)&quot;&gt;{{store}}"));
  for (const char* raw : {"<img", "</script", "<!--", "onerror=\""})
    CHECK_FALSE(contains(page, raw));
}

TEST_CASE("in Chromium, the report draws its charts and filters its lists" *
          Needs(has_chromium(), "chromium, which tools/test installs")) {
  const Workspace here;
  make_awkward_store(here);
  here.ok("fstore report s.db -o r.html");
  const std::string page = read_file(here.path("r.html"));
  const std::size_t tag = page.find("<script nonce");
  here.write("r.html", page + page.substr(tag, page.find('>', tag) + 1 - tag) +
                           read_file(source_path("tests/end_to_end/report_probe.js")) +
                           "</script>");
  const Outcome browser = here.ok(
      std::string("timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
                  "--disable-background-networking --disable-component-update --disable-sync "
                  "--user-data-dir=profile --enable-logging=stderr --window-size=1000,800 ") +
      (geteuid() == 0 ? "--no-sandbox " : "") + "--dump-dom \"file://$PWD/r.html\"");
  CAPTURE(browser.err);
  CHECK_FALSE(contains(browser.err, ":CONSOLE"));
  const std::string encoded(split(browser.out, "SEEN").at(1));
  JsonRow seen = here.ok("printf %b " + shell_word(replace_all(encoded, "%", "\\x"))).rows().at(0);
  CHECK(seen["capped"].number == 12);
  CHECK(seen["expanded"].number == 20);
  REQUIRE_FALSE(seen["filtered"].items.empty());
  CHECK(seen["filtered"].items.size() == 1);
  CHECK(seen["filtered"].items[0].text == markup);
  CHECK(seen["charts"].number == 4);
  CHECK(seen["bars"].number == 20);
  CHECK(seen["series"].items.at(0).text == std::string(markup) + ":0.5,0.75");
  CHECK(seen["series"].items.at(1).text == "df:0.25");
  CHECK(seen["marks"].number > 0);
  CHECK(seen["intruders"].number == 0);
  CHECK(seen["wide"].text == "false");
}
