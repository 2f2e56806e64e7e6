#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

const std::string pets =
    "id,text,label\n1,cats purr,Cat\n2,dogs bark,dog\n3,kittens purr, cat \n4,who knows,\n";
const std::string labels_by_key =
    "SELECT group_concat(key || '=' || category, ' ') FROM (SELECT * FROM documents JOIN labels ON "
    "document_id = id ORDER BY key)";

std::string random_text(Random& random) {
  constexpr std::string_view words[] = {"wheat", "rose", "Rising", "oil", "prices",
                                        "fell",  "é",    "7",      "!"};
  std::string text = fmt::format("rare{}", random.below(40));
  for (std::size_t i = random.below(6); i > 0; --i)
    (text += ' ') += words[random.below(std::size(words))];
  return random.below(12) == 0 ? "" : text;
}

std::string random_edit(Random& random) {
  constexpr std::string_view edits[] = {
      "INSERT OR IGNORE INTO documents (key, text) VALUES ('{key}', '{text}')",
      "REPLACE INTO documents (key, split, title, text) VALUES ('{key}', 'Train', '{text}', NULL)",
      "INSERT OR REPLACE INTO documents (id, key, text) VALUES ({id}, '{key}', '{text}')",
      "INSERT INTO documents (key) VALUES ('{key}') ON CONFLICT DO UPDATE SET text = '{text}'",
      "UPDATE documents SET text = '{text}' WHERE id = {id}",
      "UPDATE documents SET title = CAST('{text}' AS BLOB) WHERE id = {id}",
      "UPDATE documents SET split = iif(split = 'test', 'train', 'test') WHERE id = {id}",
      "UPDATE documents SET split = NULL WHERE id = {id}",
      "UPDATE OR REPLACE documents SET id = {other} WHERE id = {id}",
      "UPDATE OR REPLACE documents SET key = '{key}' WHERE id = {id}",
      "DELETE FROM documents WHERE id = {id}",
      "REPLACE INTO labels SELECT id, '{label}' FROM documents WHERE id IN ({id}, {other})",
      "INSERT OR IGNORE INTO labels SELECT max(id), '{label}' FROM documents",
      "UPDATE OR REPLACE labels SET category = '{label}' WHERE document_id = {id}",
      "UPDATE documents SET no_category = NOT no_category WHERE id IN ({id}, {other})",
      "DELETE FROM labels WHERE document_id = {id}"};
  constexpr std::string_view labels[] = {"c0", "c1", " C1", "c2 ", "new", ""};
  const std::string_view edit = edits[random.below(std::size(edits))];
  const std::size_t numbers[] = {1 + random.below(70), 1 + random.below(70), 1 + random.below(70)};
  const std::string_view label = labels[random.below(std::size(labels))];
  const std::string text = random_text(random);
  return fmt::format(fmt::runtime(edit), fmt::arg("id", numbers[0]), fmt::arg("other", numbers[1]),
                     fmt::arg("key", numbers[2]), fmt::arg("label", label),
                     fmt::arg("text", text)) +
         ";\n";
}

/// "TERM|LENGTH|COUNT" for each n-gram of the words, in byte order.
std::string count_ngrams(const std::string& text, std::size_t longest, bool sorted) {
  const auto words = split(text, " ");
  std::map<std::string, int> counts;
  for (std::size_t n = 1; n <= longest; ++n) {
    for (std::size_t start = 0; start + n <= words.size(); ++start) {
      std::vector<std::string_view> ngram(words.begin() + start, words.begin() + start + n);
      if (sorted) std::ranges::sort(ngram);
      ++counts[fmt::format("{}|{}|", join(ngram, " "), n)];
    }
  }
  std::string rows;
  for (const auto& [term, count] : counts) rows += fmt::format("{}{}\n", term, count);
  return rows;
}

}  // namespace

TEST_CASE("ingesting a file again changes no byte, and undoes no fixed label") {
  const Workspace here;
  for (const std::string& csv :
       {pets, std::string("text,label\nsame,Cat\nsame,Cat\nother,dog\n")}) {
    here.ok("rm -f s.db; cat >in.csv; fstore ingest s.db in.csv", csv);
    here.plain_sql("s.db", "UPDATE labels SET category = 'fixed' WHERE document_id = 1");
    here.ok("fstore info s.db");
    const std::string before = read_file(here.path("s.db"));
    CHECK(here.rows("ingest s.db in.csv")[0]["added"].number == 0);
    CHECK((read_file(here.path("s.db")) == before));
    here.ok("fstore ingest s.db in.csv --update");
    CHECK(here.plain_sql("s.db", "SELECT category FROM labels WHERE document_id = 1") == "fixed");
  }
}

TEST_CASE("two files that number their rows alike need --update or --prefix") {
  const Workspace here;
  here.ok("fstore ingest s.db -", pets);
  here.write("b.csv", "id,text,label\n1,parrots talk,BIRD\n2,puppies bark,DOG\n");
  CHECK(contains(here.refusal("ingest s.db b.csv"), "--update"));
  here.ok("cp s.db both.db; fstore ingest both.db b.csv --prefix b- && fstore check both.db");
  CHECK(here.plain_sql("both.db", labels_by_key) == "1=Cat 2=dog 3=Cat b-1=BIRD b-2=dog");
  CHECK(here.rows("ingest s.db b.csv --update")[0]["updated"].number == 2);
  here.ok("fstore check s.db");
  CHECK(here.plain_sql("s.db", labels_by_key) == "1=BIRD 2=dog 3=Cat");
  CHECK(here.plain_sql("s.db", "SELECT stem FROM stems WHERE stem IN ('cat', 'parrot')") ==
        "parrot");
}

TEST_CASE("a document with no label waits in unlabelled until it gets one") {
  const Workspace here;
  here.ok("fstore ingest s.db -", pets);
  const std::string split = "SELECT split FROM documents WHERE key = '4'";
  CHECK(here.plain_sql("s.db", split) == "unlabelled");
  here.plain_sql("s.db", "INSERT INTO labels VALUES (4, 'DOG ')");
  here.ok("fstore info s.db");
  CHECK(here.plain_sql("s.db", "SELECT (" + split + ") IN ('train', 'test')") == "1");
  CHECK(contains(here.plain_sql("s.db", labels_by_key), "4=dog"));
  here.ok("fstore sql s.db 'DELETE FROM labels WHERE document_id = 4'");
  CHECK(here.plain_sql("s.db", split) == "unlabelled");

  const Outcome multi = here.ok("fstore ingest m.db -",
                                "id,split,text,labels\n1,train,x,a|b\n2,train,z,a|c\n4,train,y,\n");
  CHECK(contains(multi.err, "none of the categories"));
  CHECK(here.plain_sql("m.db", split) == "train");
}

TEST_CASE("a test document that is without a label for a time never joins training") {
  const Workspace here;
  std::string texts = "id,text\n";
  for (int i = 1; i <= 20; ++i) texts += fmt::format("{0},text {0}\n", i);
  here.ok("fstore ingest s.db - --split test --label none", texts);
  const std::string splits = "SELECT group_concat(DISTINCT split) FROM documents";
  for (int round = 0; round < 2; ++round) {
    CHECK(here.plain_sql("s.db", splits) == "unlabelled");
    here.ok("fstore sql s.db \"INSERT INTO labels SELECT id, 'a' FROM documents\"");
    CHECK(here.plain_sql("s.db", splits) == "test");
    here.ok("fstore sql s.db 'DELETE FROM labels'");
  }
}

TEST_CASE("a script's own BEGIN and COMMIT do not end the command's transaction") {
  const Workspace here;
  here.ok("fstore ingest s.db -", pets);
  CHECK(contains(here.refusal("sql s.db 'DELETE FROM labels; COMMIT; SELECT nope'"), "nope"));
  CHECK(contains(here.refusal("sql s.db 'DELETE FROM labels; ROLLBACK'"), "SAVEPOINT"));
  here.ok(
      "fstore sql s.db 'BEGIN; SAVEPOINT a; DELETE FROM labels; ROLLBACK TO a; "
      "DELETE FROM labels WHERE document_id = 1; END'");
  CHECK(here.plain_sql("s.db", labels_by_key) == "2=dog 3=Cat");
}

TEST_CASE("ingest takes in what the user's own triggers change") {
  const Workspace here;
  here.ok("fstore ingest s.db -", pets);
  here.plain_sql("s.db",
                 "CREATE TRIGGER mask AFTER INSERT ON documents BEGIN "
                 "UPDATE documents SET text = 'masked' WHERE id = NEW.id; END");
  here.ok("fstore ingest s.db - && fstore check s.db", "id,text,label\n5,secret,dog\n");
  CHECK(here.plain_sql("s.db", "SELECT term FROM occurrences WHERE document_id = 5") == "mask");
}

TEST_CASE("an INSERT that is ignored changes nothing, and one that replaces does") {
  const Workspace here;
  here.ok("fstore ingest s.db - && fstore train s.db", synthetic_csv({.documents = 60}));
  const auto after = [&](const std::string& sql) {
    here.plain_sql("s.db", sql);
    here.ok("fstore check s.db");
    return here.plain_sql("s.db",
                          "SELECT sum(stale), (SELECT count(*) FROM best_predictions) FROM runs");
  };
  CHECK(after("INSERT OR IGNORE INTO documents (key) VALUES ('1'), ('4')") == "0|15");
  CHECK(after("INSERT INTO documents (key) VALUES ('new')") == "0|15");
  CHECK(after("REPLACE INTO documents (key) VALUES ('1'), ('4')") == "1|14");
}

TEST_CASE("--update keeps fixed labels and other columns, and says what it changed") {
  const Workspace here;
  const auto update = [&](const std::string& csv) {
    return here.ok("fstore ingest s.db - --update && fstore check s.db", csv).err;
  };
  update("id,text,label,date\n1,cats purr,cat,May\n2,dogs bark,dog,June\n");
  here.plain_sql("s.db", "UPDATE labels SET category = 'fixed' WHERE document_id = 1");
  const std::string said = update("id,text,label,by\n1,cats purr,cat,x\n2,dogs bark,pup,y\n");
  CHECK(contains(said, "1 label replaced"));
  CHECK(contains(said, "1 document kept labels"));
  CHECK(here.plain_sql("s.db", labels_by_key) == "1=fixed 2=pup");
  CHECK(
      here.plain_sql("s.db", "SELECT meta ->> 'date', meta ->> 'by' FROM documents WHERE id = 1") ==
      "May|x");
  CHECK(
      contains(here.ok("fstore ingest s.db - --update --label none", "id,text\n2,owls hoot\n").err,
               "1 document got a new text"));
  CHECK(contains(update("text,label\nowls hoot,owl\nbees hum,bee\n"), "1 new document had a text"));
  here.ok("fstore verify s.db");
}

TEST_CASE("labels follow a document that takes another's id, with foreign keys on or off") {
  for (const std::string keys : {"ON", "OFF"}) {
    const Workspace here;
    here.ok("fstore ingest s.db -", pets);
    here.plain_sql("s.db", "PRAGMA foreign_keys = " + keys +
                               "; UPDATE OR REPLACE documents SET id = 2 WHERE id = 1;"
                               "UPDATE OR REPLACE documents SET id = 3 WHERE id = 4");
    here.ok("fstore check s.db");
    CHECK(here.plain_sql("s.db", labels_by_key) == "1=Cat");
  }
}

TEST_CASE("edits make stale what was made from their split, and hide outdated rows at once") {
  const Workspace here;
  here.ok("fstore ingest s.db - && fstore select s.db best && fstore train s.db",
          synthetic_csv({.documents = 60}));
  const std::string stale = "SELECT sum(stale) FROM runs UNION ALL SELECT stale FROM metrics";
  here.plain_sql("s.db", "UPDATE documents SET text = 'new' WHERE id = 4");
  CHECK(here.plain_sql("s.db", stale) == "0\n1");
  CHECK(here.plain_sql("s.db",
                       "SELECT 1 FROM predictions WHERE document_id = 4 UNION SELECT 1 FROM "
                       "occurrences WHERE document_id = 4") == "");
  here.ok("fstore eval s.db");
  CHECK(here.plain_sql("s.db", stale) == "0\n0");
  here.plain_sql("s.db", "UPDATE labels SET category = 'other' WHERE document_id = 1");
  CHECK(contains(here.ok("fstore predict s.db", "ba").err, "older than its data"));
  CHECK(here.rows("info s.db").back()["stale"].number == 1);
  CHECK(here.plain_sql("s.db", stale) == "2\n0");
}

TEST_CASE("after random edits, a store equals a fresh ingest of its documents") {
  const std::string content =
      "SELECT key, split, no_category, (SELECT group_concat(category) FROM labels WHERE "
      "document_id = id) FROM "
      "documents ORDER BY key;"
      "SELECT analysis, stem FROM stems ORDER BY 1, 2;"
      "SELECT key, analysis, field, term, count FROM documents JOIN occurrences ON document_id = "
      "id ORDER BY 1, 2, 3, 4";
  const std::string analysis =
      "fstore analysis $db triples --ngrams 3 --order sorted --stemmer none >/dev/null";
  const std::string answers =
      "fstore top $db --by chi2 --limit 200 --csv && fstore train $db --csv";
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    CAPTURE(seed);
    const Workspace here;
    Random random(seed);
    here.ok("db=s.db; fstore ingest $db - && fstore train $db && " + analysis,
            synthetic_csv({.documents = 60, .multi_label = seed % 2 == 0, .seed = seed}));
    for (int round = 0; round < 6; ++round) {
      std::string script = fmt::format("PRAGMA foreign_keys = {};\n", round % 2);
      for (int i = 0; i < 12; ++i) script += random_edit(random);
      CAPTURE(script);
      here.plain_sql("s.db", script);
      if (random.below(3) != 0) here.ok("fstore check s.db");
    }
    here.ok("db=fresh.db; fstore export s.db -o all.jsonl && fstore ingest $db all.jsonl && " +
            analysis);
    CHECK(here.plain_sql("s.db", content) == here.plain_sql("fresh.db", content));
    CHECK(here.ok("db=s.db; " + answers).out == here.ok("db=fresh.db; " + answers).out);
    here.ok("fstore check s.db");
  }
}

TEST_CASE("through random updates and removals, a store equals a plain record of them") {
  struct Document {
    std::string text, label, votes;
    std::set<std::string> seen;
    bool removed = false;
  };
  const std::string header = "id,text,label,votes\n";
  const std::string placed = "SELECT key, split FROM documents WHERE split <> 'unlabelled'";
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    CAPTURE(seed);
    const Workspace here;
    Random random(seed);
    std::map<std::size_t, Document> expected;
    std::vector<std::string> files;
    const auto cell = [&](std::string_view prefix, std::size_t values) {
      return random.below(3) == 0 ? "" : fmt::format("{}{}", prefix, random.below(values));
    };
    for (std::size_t round = 0; round < 8; ++round) {
      std::string file = header;
      for (std::size_t key = 1; key <= 20 + 10 * round; key += 1 + random.below(2)) {
        // A key's text is always a copy of one text, which it shares with some other keys.
        const bool is_new = !expected.contains(key);
        const std::string text =
            !is_new && random.below(2) == 0
                ? ""
                : fmt::format("{}{:{}}{}", random.below(2) == 0 ? "Box" : "box", "",
                              1 + random.below(2), key % 40);
        const Document row{text, cell("c", 3), cell("", 3)};
        const std::string line = fmt::format("{},{},{},{}\n", key, row.text, row.label, row.votes);
        file += line;
        Document& document = expected[key];
        if (document.removed || !document.seen.insert(line).second) continue;
        for (const auto field : {&Document::text, &Document::label, &Document::votes}) {
          if (!(row.*field).empty()) document.*field = row.*field;
        }
      }
      files.push_back(file);
      const std::string before = round == 0 ? "" : here.plain_sql("s.db", placed);
      here.ok("fstore ingest s.db - --update --text text --label label", file);
      here.ok("fstore ingest s.db - --update", files[random.below(files.size())]);
      const std::string after = "\n" + here.plain_sql("s.db", placed) + "\n";
      for (const std::string_view row : split(before, "\n"))
        CHECK((row.empty() || contains(after, fmt::format("\n{}\n", row))));

      // It has a copy that stays, so new keys may still bring its text.
      const std::size_t key = 41 + random.below(40);
      if (expected.contains(key) && !expected[key].removed && expected.contains(key - 40)) {
        here.ok(fmt::format("fstore remove s.db {}", key));
        expected[key].removed = true;
      }
    }
    std::vector<std::string> rows;
    for (const auto& [key, document] : expected) {
      if (!document.removed)
        rows.push_back(
            fmt::format("{}|{}|{}|{}", key, document.text, document.label, document.votes));
    }
    CHECK(here.plain_sql("s.db",
                         "SELECT key, text, category, meta -> 'votes' FROM documents "
                         "LEFT JOIN labels ON document_id = id ORDER BY key + 0") ==
          join(rows, "\n"));
    CHECK(here.plain_sql("s.db",
                         "SELECT key FROM documents WHERE split <> 'unlabelled' GROUP BY key % 40 "
                         "HAVING count(DISTINCT split) > 1") == "");
    here.ok("fstore check s.db");
  }
}

TEST_CASE("added stems keep their ids while they are recent, and once they have joined the rest") {
  const Workspace here;
  const auto add = [&](int first, int count) {
    std::string text;
    for (int word = first; word < first + count; ++word) text += fmt::format("w{} ", word);
    here.ok("fstore ingest s.db - --format csv && fstore check s.db",
            "text,label\n" + text + ",a\n");
    return here.plain_sql("s.db",
                          "SELECT count(*), count(DISTINCT stem), sum(recent) FROM analysis_stems");
  };
  CHECK(add(0, 10) == "10|10|0");
  CHECK(add(5, 10) == "15|15|5");
  CHECK(add(8, 10) == "18|18|8");
  CHECK(here.plain_sql("s.db", "SELECT id FROM stems WHERE stem IN ('w1', 'w17') ORDER BY id") ==
        "1\n17");
  CHECK(add(0, 40'000) == "40000|40000|0");
}

TEST_CASE("the plain view of occurrences equals a plain count, in text order and sorted") {
  Random random(1);
  std::vector<std::string> words(300);
  for (std::string& word : words)
    word = std::string(1 + random.below(2), static_cast<char>('a' + random.below(3)));
  const std::string text = join(words, " ");
  for (const bool sorted : {false, true}) {
    const Workspace here;
    here.ok(fmt::format("fstore ingest s.db - --stemmer none --ngrams 3 --order {}",
                        sorted ? "sorted" : "text"),
            "title,text,label\nb a," + text + ",x\n");
    const auto view = [&](const std::string& field) {
      return here.plain_sql(
                 "s.db",
                 "SELECT term || '|' || length || '|', count FROM occurrences WHERE field = '" +
                     field + "' ORDER BY 1") +
             "\n";
    };
    CHECK(replace_all(view("text"), "||", "|") == count_ngrams(text, 3, sorted));
    CHECK(replace_all(view("title"), "||", "|") == count_ngrams("b a", 3, sorted));
  }
}

TEST_CASE("reading one document through a view takes no more steps in a larger store") {
  const auto steps = [](std::size_t documents) {
    const Workspace here;
    here.ok(
        "fstore ingest s.db - && fstore select s.db best --query \"SELECT 'do' AS term UNION "
        "SELECT 'do gu'\" && fstore train s.db",
        synthetic_csv({.documents = documents}));
    std::vector<long> counts;
    for (const char* view :
         {"occurrences", "feature_matrix", "predictions", "best_predictions", "confusions"}) {
      const std::string out = here.plain_sql(
          "s.db", fmt::format(".stats vmstep\nSELECT count(*) FROM documents AS d JOIN {} AS v ON "
                              "v.document_id = d.id WHERE d.key = '4';",
                              view));
      counts.push_back(std::stol(out.substr(out.rfind(' '))));
    }
    return counts;
  };
  const std::vector<long> small = steps(40);
  const std::vector<long> large = steps(1200);
  for (std::size_t i = 0; i < small.size(); ++i)
    CHECK_MESSAGE(large[i] < small[i] + 200, "view ", i);
}

TEST_CASE("CSV neutralises formulas, tables escape control characters, and JSON is exact") {
  const Workspace here;
  here.ok("fstore ingest s.db -", pets);
  here.write("q.sql",
             "SELECT '=1+1' AS \"@a\", ' +x' AS b, '-1.5' AS c, -2 AS d, 'x;=y' AS e, char(27) || "
             "'[2J' || char(10, 8238) AS f");
  CHECK(here.ok("fstore sql s.db q.sql --csv")
            .out.starts_with("'@a,b,c,d,e,f\n'=1+1,' +x,-1.5,-2,\"x;=y\","));
  CHECK(here.ok("fstore sql s.db q.sql").out.ends_with("\\u001b[2J\\n\\u202e\n"));
  JsonRow row = here.rows("sql s.db q.sql")[0];
  CHECK(row["@a"].text == "=1+1");
  CHECK(row["f"].text == "\x1b[2J\n\xe2\x80\xae");
  CHECK(!contains(here.refusal("predict s.db --model $'\\e[2J'"), "\x1b"));
}
