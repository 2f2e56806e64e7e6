#include <doctest/doctest.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <set>

#include "api/report/excerpt.h"
#include "base/strings.h"
#include "support/command.h"
#include "support/needs.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

constexpr std::string_view markup = R"x(</script><img src=x onerror="alert(1)">{{store}}<!--)x";

Needs needs_browser() {
  return {std::system("command -v chromium >/dev/null && command -v pdftotext >/dev/null") == 0,
          "chromium and poppler-utils, which tools/test installs"};
}

/// Runs Chromium on a page of the folder. It must log no error, such as a refused request.
std::string browse(const Workspace& here, const std::string& flags, const std::string& page) {
  const Outcome browser = here.ok(
      fmt::format("timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
                  "--disable-background-networking --disable-component-update --disable-sync "
                  "--user-data-dir=profile --enable-logging=stderr {} {} \"file://$PWD/{}\"",
                  geteuid() == 0 ? "--no-sandbox" : "", flags, page));
  CHECK_MESSAGE(!contains(browser.err, ":CONSOLE"), browser.err);
  return browser.out;
}

/// What a reader sees of some HTML, with single spaces.
std::string words_in(const std::string& html) {
  std::string text;
  for (const std::string_view piece : split(html, "<")) {
    if (piece.starts_with("td") || piece.starts_with("th")) text += ' ';
    text += piece.substr(piece.find('>') + 1);
  }
  return collapse_spaces(text);
}

std::string percent(double share) {
  return share == 1 ? "100%" : fmt::format("{:.1f}%", 100 * share);
}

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
    UPDATE documents SET key = key || :m, title = :m || title, text = substr(text, 1, 30) || ' ' || :m;
    INSERT INTO documents (key, split, text) VALUES (CAST(x'ff' AS TEXT), :m, :m), (NULL, :m, :m);
    INSERT INTO experiments VALUES (:m, :m, :m, '{}', '', '{}'), ('unfinished', '', '', '{}', '', '{}');
    INSERT INTO experiment_tables VALUES (:m, 1, :m, :m, :m, '', json_array('size', :m, 'by'),
      json_array(json_array(100, 0.75, :m), json_array(10, 0.5, :m), json_array(10, 0.25, 'df'),
                 json_array(100, NULL, 'df'), json_array(9000, 0.125, 'c3')),
      json_object('kind', 'line', 'x', 'size', 'y', :m, 'series', 'by', 'log_x', json('true')));
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30)
    INSERT INTO experiment_tables
    SELECT :m, 2, 'wide', '', '', '', json_group_array('heading' || i),
           json_array(json_group_array('cell' || i || 'x')), NULL FROM n)");
  here.ok("fstore train s.db --name " + shell_word(std::string(markup)));
  here.ok("fstore audit s.db");
}

}  // namespace

TEST_CASE("the report grows with the store, from no model to an audited one") {
  const Workspace here;
  ingest_sample(here);
  std::string page = report_of(here);
  CHECK(contains(page, "No model has been trained yet"));
  CHECK(contains(page, "<bdi class=\"chip\">invoice</bdi>"));

  here.ok("fstore train s.db --name lean --figures-only");
  page = report_of(here);
  CHECK(contains(words_in(page), "The model “lean” is right"));
  CHECK(contains(page, "cannot be measured, because the model was trained with --figures-only"));

  here.ok("fstore train s.db --learner bayes && fstore audit s.db");
  page = report_of(here);
  CHECK(contains(words_in(page), here.plain_sql("s.db", R"(
    SELECT printf('The model “default” is right %.1f%% of the time: on %d of %d test texts.',
                  100 * accuracy, round(accuracy * documents), documents)
    FROM metrics WHERE model = 'default')")));
  CHECK(contains(words_in(page), here.plain_sql("s.db", R"(
    SELECT printf('Where is it weakest? %s: it finds %d of %d texts', category, tp, positives)
    FROM category_metrics WHERE model = 'default' ORDER BY f1 LIMIT 1)")));
  CHECK(contains(page, "Commonest confusions"));
  CHECK(contains(page, "Doubtful training labels"));
  CHECK_FALSE(contains(page, "out of date"));
  CHECK_FALSE(contains(page, "with care"));
  CHECK(report_of(here, "--threads 1") == page);
  CHECK_FALSE(contains(report_of(here, "--model lean"), "Commonest confusions"));

  here.plain_sql("s.db", "DELETE FROM documents WHERE id = 1");
  CHECK(contains(report_of(here), "out of date"));
  here.plain_sql("s.db", "DELETE FROM documents");
  CHECK_FALSE(contains(report_of(here), "Typical phrases"));
}

TEST_CASE("the report's routed shares are what predict --precision gives") {
  for (const bool multi_label : {false, true}) {
    const SyntheticStore here({.documents = 800, .multi_label = multi_label});
    here.ok("fstore train s.db");
    const std::string words = words_in(report_of(here));
    const std::string truth =
        here.ask("SELECT '', key, category, '' FROM labels JOIN documents ON id = document_id");
    std::set<std::size_t> shares;
    for (const int asked : {90, 95, 99}) {
      std::size_t routed = 0;
      std::size_t labels = 0;
      std::size_t right = 0;
      for (const JsonRow& row :
           here.rows(fmt::format("predict s.db --split test --precision 0.{}", asked))) {
        const std::vector<Cell>& given = row.at("labels").items;
        routed += given.empty() ? 0 : 1;
        labels += given.size();
        for (const Cell& label : given)
          right += contains(truth, fmt::format("|{}|{}|", row.at("id").text, label.text)) ? 1 : 0;
      }
      shares.insert(routed);
      const std::string expected =
          routed == 0 ? "none of the texts"
                      : fmt::format("{} of the texts ({} of 200). Of its {} labels, {} are right",
                                    percent(routed / 200.0), routed, labels, right);
      CHECK_MESSAGE(contains(words, fmt::format("{}% precision, it routes {}", asked, expected)),
                    expected);
    }
    CHECK(shares.size() > 1);
  }
}

TEST_CASE("the report opens with the cautions that train gave") {
  const SyntheticStore here({.documents = 60});
  std::string options;
  std::size_t least = 1;
  SUBCASE("few test texts, a copy, an unknown category, and a rule for giving no label") {
    here.ask(
        "INSERT INTO documents (id, split, title, text) SELECT 99, 'test', title, text FROM "
        "documents "
        "WHERE split = 'train' LIMIT 1; INSERT INTO labels VALUES (99, 'novel')");
    options = "--min-probability 0.5";
    least = 4;
  }
  SUBCASE("stored figures alone") {
    here.ask("UPDATE labels SET category = 'a_novel' WHERE document_id = 4");
    options = "--figures-only";
    least = 2;
  }
  SUBCASE("no test split") { here.ask("UPDATE documents SET split = 'train'"); }
  const std::string said = here.ok("fstore train s.db --json " + options).err;
  const std::string page = report_of(here);
  const auto cautions = split(trim(said), "\n");
  CHECK(cautions.size() >= least);
  for (const std::string_view caution : cautions) {
    CHECK_MESSAGE(contains(page, fmt::format("<li class=\"sentence\">{}.</li>",
                                             caution.substr(caution.find(' ') + 1))),
                  caution);
  }
}

TEST_CASE("the report claims no figure that was not measured") {
  const SyntheticStore here;
  here.ok("fstore train s.db --all");
  std::string words = words_in(report_of(here));
  CHECK(contains(words, "of 50 test texts"));
  CHECK(contains(words, "cannot be measured, because the model was trained with --all"));

  here.ask("DELETE FROM evaluations");
  words = words_in(report_of(here));
  CHECK(contains(words, "The accuracy of the model “default” is unknown"));
  CHECK_FALSE(contains(words, "%"));
}

TEST_CASE("a multi-label mistake shows every label, and what to add and remove") {
  const SyntheticStore here({.documents = 300, .multi_label = true});
  here.ask("UPDATE documents SET text = substr(text, 1, 80)");
  here.ok("fstore train s.db && fstore audit s.db --kind labels");
  const std::string words = words_in(report_of(here));
  const std::string expected = here.ask(R"(
    WITH sides AS (
      SELECT document_id, category, assigned, (document_id, category) IN labels AS held
      FROM predictions ORDER BY document_id, category),
    lists AS (
      SELECT document_id, group_concat(category, ' ') FILTER (WHERE held) AS truth,
             group_concat(category, ' ') FILTER (WHERE assigned) AS given,
             group_concat(category, ' ') FILTER (WHERE held AND NOT assigned) AS missed,
             group_concat(category, ' ') FILTER (WHERE assigned AND NOT held) AS wrong
      FROM sides GROUP BY document_id HAVING sum(assigned) < 2)
    SELECT printf('True: %s Given: %s To correct it: %s id %s', ifnull(truth, 'no label'),
                  ifnull(given, 'no label'),
                  coalesce('add ' || missed || ' and remove ' || wrong, 'add ' || missed, 'remove ' || wrong), key)
    FROM lists JOIN documents ON id = document_id WHERE ifnull(missed, wrong) NOT NULL)");
  CHECK(contains(expected, "add"));
  CHECK(contains(expected, "remove"));
  for (const std::string_view row : split(expected, "\n"))
    CHECK_MESSAGE(contains(words, std::string(row)), row);
  CHECK(contains(words, "perhaps add c"));
  CHECK_FALSE(contains(words, "change to"));
}

TEST_CASE("the report's title, sections and axis titles can be chosen") {
  const SyntheticStore here({.categories = 8});
  here.ok("fstore train s.db");
  const std::string whole = report_of(here);
  const std::string page = report_of(here,
                                     "--title 'Q3 <tickets>' --sections models,categories "
                                     "--axis-title Texts=Tickets --axis-title 'Share right=Hits'");
  CHECK(contains(page, ">Q3 &lt;tickets&gt;</h1>"));
  CHECK(contains(read_file(here.path("r.html")), "<title>Q3 &lt;tickets&gt;</title>"));
  CHECK(contains(words_in(page), "Models Categories Models"));
  CHECK(split(page, "<section").size() == 3);
  CHECK(contains(page, "&quot;y&quot;:&quot;Tickets&quot;"));
  CHECK(contains(page, "&quot;y&quot;:&quot;Hits&quot;"));
  for (const char* term : {"<dfn>Precision<", "<dfn>F1<", "<dfn>Test texts<"}) {
    CHECK(split(whole, term).size() == 2);
    CHECK(split(page, term).size() == 2);
  }
  CHECK(contains(here.refusal("report s.db --sections sumary"), "summary, categories"));
  CHECK(contains(here.refusal("report s.db --axis-title Nothing=Else"), "Share right, Texts"));
  CHECK(contains(here.ok("fstore report s.db --sections audit").err, "needs the findings"));
}

TEST_CASE("the report follows --where and --target, and gives figures by --group") {
  const SyntheticStore here({.documents = 400});
  here.ask("UPDATE documents SET text = substr(text, 1, 80)");
  here.ask(R"(UPDATE documents SET meta = json_object('shop', iif(id % 3, 'north', 'south'), 'half',
    (SELECT iif(category < 'c2', 'low', 'high') FROM labels WHERE document_id = id)))");
  here.ok("fstore train s.db && fstore audit s.db --kind labels");
  const auto right = [](const JsonRow& row) {
    const double texts = row.at("documents").number;
    return fmt::format("on {} of {} test texts", std::lround(row.at("accuracy").number * texts),
                       texts);
  };
  const std::string south = "--where \"shop = 'south'\"";
  std::string words = words_in(report_of(here, south));
  CHECK(contains(words, "133 texts in 4 categories"));
  CHECK(contains(words, right(here.rows("eval s.db " + south).at(0))));
  const auto quoted = split(words, " id ");
  CHECK(quoted.size() > 3);
  for (const std::string_view rest : std::span(quoted).subspan(1))
    CHECK(std::stoi(std::string(rest)) % 3 == 0);

  CHECK(contains(report_of(here, "--target half"), "No model has been trained yet for these"));
  const JsonRow halves = here.rows("train s.db --name halves --target half").at(0);
  for (const char* options : {"--target half", "--model halves"}) {
    words = words_in(report_of(here, options));
    CHECK(contains(words, "400 texts in 2 categories"));
    CHECK(contains(words, "The model “halves” is right"));
    CHECK(contains(words, right(halves)));
    CHECK_FALSE(contains(words, "Doubtful"));
  }

  const std::string asked = report_of(here, "--group shop");
  CHECK_FALSE(contains(report_of(here), "Slices"));
  for (const JsonRow& row : here.rows("eval s.db --group shop")) {
    CHECK(contains(
        words_in(asked),
        fmt::format("{} {} {} {} to", row.at("value").text, row.at("documents").number,
                    percent(row.at("accuracy").number), percent(row.at("micro_f1_low").number))));
  }
  CHECK(report_of(here) == asked);
  CHECK(contains(here.refusal("report s.db --group shap"), "--group"));
  CHECK(contains(here.refusal("report s.db --where 0"), "no document meets"));
}

TEST_CASE("the report shows trends where there are dates, in periods that suit them") {
  const SyntheticStore here({.categories = 8});
  CHECK_FALSE(contains(report_of(here), "Trends"));
  CHECK(contains(here.refusal("report s.db --by week"), "no column holds dates"));

  // Every text of c7 comes in the last of five weeks.
  here.ask(R"(UPDATE documents SET meta = json_object('sent', date('2025-03-03',
    (7 * iif(id IN (SELECT document_id FROM labels WHERE category = 'c7'), 4, id % 4))
    || ' days')))");
  std::string words = words_in(report_of(here, "--sections trends"));
  CHECK(contains(words, "in each week, by the column “sent”. It shows 6 of 8 categories"));
  CHECK(contains(words, "c7 2025-03-31 " +
                            here.ask("SELECT count(*) FROM labels WHERE category = 'c7'") +
                            " 0% 0% 0% 0% 0% 100%"));
  words = words_in(report_of(here, "--sections trends --by month --where 'id <= 50'"));
  CHECK(contains(words, "2025-03 50 "));
  here.ok("fstore train s.db");
  const JsonRow week = here.rows("eval s.db --group sent").at(0);
  CHECK(contains(words_in(report_of(here, "--sections trends")),
                 fmt::format("% {} {} Made from", week.at("documents").number,
                             percent(week.at("accuracy").number))));

  here.ask("UPDATE documents SET meta = json_object('sent', (1 + id % 9) || '/10/2025')");
  CHECK(contains(here.ok("fstore report s.db").err, "pass --order day-first"));
  CHECK(contains(report_of(here, "--order day-first"), "2025-10-09"));
}

TEST_CASE("the report shows the latest drift check, and the earlier ones") {
  const Workspace here;
  ingest_sample(here);
  here.ok(
      R"(fstore train s.db && sqlite3 s.db "SELECT text FROM documents WHERE split = 'test'" > a.txt
    fstore drift s.db a.txt && cp a.txt b.txt)");
  CHECK(contains(words_in(report_of(here)), "The latest check found no drift"));
  here.ok(
      R"(printf '%s\n' {"Are you hiring","Any vacancies for","Seeking work as"}" "{cooks,drivers,cleaners,nurses,porters,welders,tutors,clerks}", CV <attached>" >> b.txt)");
  REQUIRE(here.run("fstore drift s.db b.txt").status == 3);
  const std::string page = report_of(here);
  const std::string words = words_in(page);
  CHECK(contains(words.substr(0, words.find("Where is it weakest")), "New texts have drifted"));
  CHECK(contains(words, here.plain_sql("s.db", R"(
    SELECT printf('expect the model to be right %.1f%% of the time, where %.1f%% is usual',
                  100 * expected_accuracy, 100 * usual_accuracy) FROM drift_checks WHERE latest)")));
  CHECK(contains(page, "CV &lt;attached&gt;"));
  CHECK(contains(words, "a.txt"));
  CHECK_FALSE(contains(report_of(here, "--sections summary"), "CV"));
  here.ok("fstore train s.db");
  CHECK(contains(report_of(here), "trained again since"));
  CHECK_FALSE(contains(report_of(here), "New texts have drifted"));
}

TEST_CASE("the report says whether more labels are worth getting, for the curve's own model") {
  const SyntheticStore here({.documents = 300, .categories = 20});
  here.ok("fstore train s.db && fstore train s.db --name other --learner bayes");
  const std::vector<JsonRow> curve = here.rows("curve s.db --points 2 --repeats 1");
  REQUIRE(curve.at(1).at("trend").text == "rising");
  const std::string words = words_in(report_of(here, "--sections learning"));
  CHECK(contains(words, "More labels are worth getting"));
  CHECK(
      contains(words, fmt::format("to 225 training texts took micro-F1 from {:.3f} to {:.3f}",
                                  curve[0].at("micro_f1").number, curve[1].at("micro_f1").number)));
  CHECK_FALSE(contains(report_of(here, "--model other --sections learning"), "More labels"));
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

TEST_CASE("in Chromium, the report sorts, opens, draws, and fits a phone" * needs_browser()) {
  const Workspace here;
  make_awkward_store(here);
  here.ok("fstore report s.db -o r.html");
  // Chromium has no window as narrow as a phone, so the page is loaded into frames.
  here.write("frames.html",
             "<meta charset=utf-8><iframe src=r.html width=1000></iframe>"
             "<iframe src=r.html width=390></iframe><script>" +
                 read_file(source_path("tests/end_to_end/report_probe.js")) + "</script>");
  const std::string dom =
      browse(here, "--allow-file-access-from-files --hide-scrollbars --dump-dom", "frames.html");
  const std::string encoded(split(dom, "SEEN").at(1));
  std::vector<JsonRow> frames =
      here.ok("printf %b " + shell_word(replace_all(encoded, "%", "\\x"))).rows();
  REQUIRE(frames.size() == 2);
  CHECK(frames[0]["stacked"].text == "false");
  CHECK(frames[1]["stacked"].text == "true");
  CHECK(frames[1]["width"].number == 390);

  const auto ask = [&](const std::string& query) { return here.plain_sql("s.db", query); };
  const auto by_f1 = [&](const char* direction) {
    return ask(
        fmt::format("SELECT printf('%.3f', f1) FROM category_metrics WHERE positives > 0 ORDER BY "
                    "f1 {} LIMIT 12",
                    direction));
  };
  const std::string confused = R"(
    SELECT key FROM confusions JOIN documents ON id = document_id WHERE (category, predicted) = (
      SELECT category, predicted FROM confusions GROUP BY 1, 2 ORDER BY count(*) DESC, 1, 2)
    ORDER BY CAST(key AS INTEGER))";
  for (JsonRow& seen : frames) {
    CAPTURE(seen["width"].number);
    CHECK(seen["count"].text == "12 of 20 categories");
    CHECK(seen["rising"].text == by_f1("ASC"));
    CHECK(seen["falling"].text == by_f1("DESC"));
    CHECK(seen["sizes"].text == "10 10 100 100 9,000");
    CHECK(seen["expanded"].number == 20);
    CHECK(seen["filtered"].text == markup);

    CHECK(seen["closed"].text.empty());
    CHECK(seen["opened"].text == ask(confused));
    CHECK(seen["openedAfterSorting"].text == seen["opened"].text);
    CHECK(seen["closedAgain"].text.empty());
    CHECK(seen["cut"].text == ask("SELECT '30 of ' || count(*) || ' mistakes' FROM confusions"));

    CHECK(seen["charts"].number == 4);
    CHECK(seen["bars"].number == 20);
    CHECK(seen["series"].text == std::string(markup) + ":0.5,0.75\ndf:0.25\nc3:0.125");
    CHECK(seen["coloursOfC3"].number == 1);
    CHECK(seen["marks"].number > 0);
    CHECK(seen["intruders"].number == 0);
    CHECK(seen["cutOff"].text.empty());
  }
}

TEST_CASE("in Chromium, the report prints with no column lost" * needs_browser()) {
  const Workspace here;
  make_awkward_store(here);
  here.ok("fstore report s.db -o r.html");
  browse(here, "--no-pdf-header-footer --print-to-pdf=r.pdf", "r.html");
  const std::string printed = here.ok("pdftotext r.pdf -").out;
  for (int i = 1; i <= 30; ++i) CHECK(contains(printed, fmt::format("cell{}x", i)));
  for (const char* part : {"Typical phrases", "Break-even", "Suspicion", "20 of 20 categories",
                           "Categories, largest first", "Precision reached"})
    CHECK_MESSAGE(contains(printed, part), part);
  CHECK_FALSE(contains(printed, "Show texts"));
  // Chromium shrinks a page that is too wide, so its right edge would still be there, but tiny.
  const std::string boxes = here.ok("pdftotext -bbox r.pdf - | grep cell30x").out;
  const auto edges = split(boxes, "\"");
  CHECK(std::stod(std::string(edges.at(7))) - std::stod(std::string(edges.at(3))) > 8);
}
