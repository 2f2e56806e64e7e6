// Subwords, and the language of a new store.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

struct FewRequests : Workspace {
  FewRequests() {
    write("d.csv",
          "split,text,label\ntrain,reset my password,1\ntrain,password forgotten,1\n"
          "train,send my invoice,2\ntrain,invoice missing,2\n");
    ok("fstore ingest s.db d.csv");
  }
};

/// Twelve documents in each of two categories.
std::string csv_repeating(const std::string& one, const std::string& other,
                          const std::string& labels = "a b") {
  std::string csv = "split,text,label\n";
  const auto names = split(labels, " ");
  for (std::size_t i = 0; i < 24; ++i)
    csv += fmt::format("train,{} {},{}\n", i % 2 == 0 ? one : other, i, names[i % names.size()]);
  return csv;
}

const std::string russian_csv =
    csv_repeating("Мы вчера долго читали интересные книги в городской библиотеке",
                  "Посылка пришла с большим опозданием и коробка была повреждена");

}  // namespace

TEST_CASE("a misspelt word is recognised by its subwords") {
  const FewRequests here;
  const std::string both =
      "SELECT fs_predict('default', 'pasword'), fs_predict('default', 'invoise')";
  here.ok("fstore train s.db");
  CHECK(here.sql("s.db", both) == "1|2");
  here.ok("fstore train s.db --blocks text:1");
  CHECK(here.sql("s.db", both) == "|");
}

TEST_CASE("subwords never span two words") {
  const FewRequests here;
  here.ok("fstore train s.db --prune 0 --blocks 'default+subwords:text:4^11'");
  CHECK(here.sql("s.db",
                 "SELECT group_concat(term, '/') FROM (SELECT DISTINCT term FROM "
                 "fs_weights('default') WHERE term GLOB '*_*' ORDER BY 1)") ==
        "_ i n v/_ m i s/_ m y _/e n d _/i c e _/o r d _/s e t _");
  CHECK(contains(here.refusal("train s.db --blocks 'default+subwords:text:2~3'"), "+subwords"));
}

TEST_CASE("an explanation gives each word the contributions of its subwords") {
  const FewRequests here;
  here.ok("fstore train s.db --prune 0");
  const std::string causes =
      " FROM fs_explain('default', 'Send my Pasword, pasword invoices') WHERE category = '1'";
  CHECK(here.sql("s.db", "SELECT group_concat(term || '=' || wording, '/') FROM (SELECT *" +
                             causes + " AND kind = 'term' ORDER BY term)") ==
        "invoic=invoices/my=my/pasword=Pasword/send=Send/send my=Send my");
  CHECK(here.sql("s.db", "SELECT abs(sum(contribution) - score) < 1e-5" + causes) == "1");
  CHECK(here.sql("s.db", "SELECT contribution > 0" + causes + " AND term = 'pasword'") == "1");
  CHECK(here.sql("s.db", "SELECT contribution < 0" + causes + " AND term = 'invoic'") == "1");

  // Characters that are all that a model has stay as they are.
  here.ok("fstore train s.db --prune 0 --blocks default+chars:text:3");
  CHECK(here.sql("s.db", "SELECT count(*)" + causes + " AND term = 'p a s'") == "1");
}

TEST_CASE("an explanation of a text without spaces lists words, and not the whole clause") {
  const Workspace here;
  here.write("d.csv", "split,text,label\ntrain,อาหารอร่อยมาก,1\ntrain,บริการแย่มาก,2\n");
  here.ok("fstore ingest s.db d.csv && fstore train s.db --prune 0");
  CHECK(
      here.sql("s.db",
               "SELECT group_concat(wording, '/') FROM (SELECT wording FROM fs_explain('default', "
               "'อร่อยอาหาร') WHERE category = '1' AND kind = 'term' ORDER BY 1)") == "อร่อย/อาหาร");
}

TEST_CASE("an exported model has no subword that only one text has") {
  const Workspace here;
  here.write("d.csv", synthetic_csv() + "1000,train,,ba zyxwvut zyxwvut,c0\n");
  here.ok("fstore ingest s.db d.csv && fstore train s.db --prune 0 && fstore export s.db -o m.db");
  CHECK(here.sql("m.db",
                 "SELECT sum(term GLOB '*x w*') = 0, sum(analysis = 'default+subwords') > 0 "
                 "FROM fs_weights('default')") == "1|1");
}

TEST_CASE("a new store and a fit in memory stem in the language of the texts") {
  const Workspace here;
  const auto stemmer_after = [&](const std::string& options, const std::string& csv) {
    here.ok("rm -f s.db; fstore ingest s.db - " + options, csv);
    return here.plain_sql("s.db", "SELECT settings ->> 'stemmer' FROM analyses");
  };
  CHECK(stemmer_after("--language english", russian_csv) == "english");
  CHECK(stemmer_after("--stemmer none", russian_csv) == "none");
  CHECK(stemmer_after("", "text,label\nкниги,a\nпосылка,b\n") == "english");
  CHECK(stemmer_after("", csv_repeating("Wir haben gestern lange in der Bibliothek gelesen",
                                        "Das Paket kam viel zu spät und war beschädigt")) ==
        "german");
  CHECK(stemmer_after("", csv_repeating("Wir haben gestern lange in der Bibliothek gelesen",
                                        "The parcel came far too late and it was damaged")) ==
        "english");
  CHECK(stemmer_after("--ngrams 3", russian_csv) == "russian");
  here.ok("fstore ingest s.db - --ngrams 3", russian_csv);
  CHECK(contains(here.refusal("ingest s.db - --ngrams 3 --language english", russian_csv),
                 "other settings"));
  CHECK(contains(here.ok("fstore ingest other.db -", russian_csv).err, "as russian"));

  CHECK(here.sql("s.db",
                 "SELECT count(*) FROM fs_weights((SELECT fs_fit(text, id % 2) FROM documents)) "
                 "WHERE term = 'книг'") == "2");
}

TEST_CASE("fs_fit folds labels as ingest does, however Turkish is asked for") {
  const Workspace here;
  here.write("d.csv",
             csv_repeating("Dün kütüphanede uzun süre ilginç kitaplar okuduk",
                           "Kargo çok geç geldi ve kutusu da kırılmıştı", "İYİ KIRIK iyi kırık"));
  here.ok("fstore ingest s.db d.csv");
  CHECK(here.plain_sql("s.db", "SELECT count(DISTINCT category) FROM labels") == "2");
  const auto categories = [&](const std::string& options) {
    return here.sql("s.db", fmt::format("SELECT count(DISTINCT category) FROM fs_weights((SELECT "
                                        "fs_fit(text, json_extract(json_array('İYİ', 'KIRIK', "
                                        "'iyi', 'kırık'), '$[' || (id % 4) || ']'), "
                                        "json_object({})) FROM documents))",
                                        options));
  };
  CHECK(categories("'language', 'Turkish'") == "2");
  CHECK(categories("") == "2");
  CHECK(categories("'language', 'english'") == "4");
}
