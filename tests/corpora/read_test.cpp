#include <doctest/doctest.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "read/csv.h"
#include "support/needs.h"
#include "support/records.h"
#include "support/scratch.h"

using namespace fstore;
using namespace fstore::testing;
namespace fs = std::filesystem;

namespace {

using Counts = std::map<std::string, std::size_t>;
using Indices = std::vector<reading::Cells>;

struct Published {
  std::string name;
  StringMap options;
  Counts by_split;
  std::size_t labels;  // outside the test and unused splits
};

Indices parse_csv(const fs::path& path) {
  const std::string bytes = read_file(path);
  reading::Input text = reading::input_of(path, bytes);
  Indices rows;
  for (reading::Cells cells; next_row(text, {}, cells);) rows.push_back(cells);
  return rows;
}

/// The rows of a CSV test file in the shape of its JSON twin.
nlohmann::json as_json(const Indices& rows, bool has_header) {
  if (!has_header) return rows;
  auto objects = nlohmann::json::array();
  for (std::size_t row = 1; row < rows.size(); ++row) {
    auto& object = objects.emplace_back();
    for (std::size_t i = 0; i < rows[row].size(); ++i) object[rows[0].at(i)] = rows[row][i];
  }
  return objects;
}

}  // namespace

TEST_CASE("each public set reads with its published counts, packed or not" * needs_corpora()) {
  for (const Published& set : std::vector<Published>{
           {"reuters21578", {}, {{"train", 9603}, {"test", 3299}, {"unused", 8676}}, 115},
           {"20news-bydate", {{"encoding", "latin1"}}, {{"train", 11314}, {"test", 7532}}, 20},
           {"ohsumed-20000", {}, {{"train", 6286}, {"test", 7643}}, 23},
           {"banking77", {}, {{"train", 10003}, {"test", 3080}}, 77},
           {"sms-spam", {}, {{"", 4827 + 747}}, 2},
           {"cooking", {}, {{"", 15404}}, 736},
           {"10kgnad", {}, {{"", 1028}}, 9},
           {"thucnews-titles", {}, {{"", 20000}}, 10},
           {"clinc150",
            {},
            {{"train", 15000},
             {"val", 3000},
             {"test", 4500},
             {"oos_train", 100},
             {"oos_val", 100},
             {"oos_test", 1000}},
            150},
           {"polarity", {{"encoding", "windows-1252"}}, {{"", 2 * 5331}}, 2},
           {"phrasebank", {{"encoding", "latin1"}}, {{"", 4846}}, 3},
           {"wisesight", {}, {{"train", 21628}, {"valid", 2404}, {"test", 2671}}, 4},
       }) {
    CAPTURE(set.name);
    const Reading folder({corpus_path(set.name)}, set.options);
    CHECK(folder.error == "");
    Counts by_split;
    std::set<std::string> labels;
    for (const Record& record : folder.records) {
      ++by_split[record.split];
      if (record.split.empty() || record.split == "train")
        labels.insert(record.labels.begin(), record.labels.end());
    }
    CHECK(by_split == set.by_split);
    CHECK(labels.size() == set.labels);
    const Reading archive({source_path("../shared/data/" + set.name + ".tar.xz")}, set.options);
    CHECK((archive.summary() == folder.summary()));
  }
}

TEST_CASE("a public set that is not UTF-8 is asked for its encoding" * needs_corpora()) {
  for (const char* name : {"20news-bydate", "polarity", "phrasebank"})
    CHECK(Reading({corpus_path(name)}).error.ends_with("name the file's encoding with --encoding"));
}

TEST_CASE("the public CSV test files give their expected fields" * needs_corpora()) {
  std::size_t checked = 0;
  for (const std::string set : {"csv-spectrum", "csv-test-data"}) {
    const fs::path root = corpus_path(set);
    const bool spectrum = set == "csv-spectrum";
    for (const auto& entry : fs::directory_iterator(root / "json")) {
      const fs::path& expected = entry.path();
      const std::string name = expected.stem();
      if (name == "location_coordinates") continue;  // disagrees with its own JSON
      CAPTURE(name);
      const Indices rows = parse_csv(root / (spectrum ? "csvs" : "csv") / (name + ".csv"));
      CHECK(as_json(rows, spectrum || name.starts_with("header-")).dump() ==
            nlohmann::json::parse(read_file(expected)).dump());
      ++checked;
    }
  }
  CHECK(checked == 11 + 18);
}

TEST_CASE("the broken CSV test files give no documents, except that a bare quote is text" *
          needs_corpora()) {
  const auto read = [](const std::string& name) {
    return Reading({corpus_path("csv-test-data") + "/csv/bad-" + name + ".csv"},
                   {{"text", "bar"}, {"label", "baz"}});
  };
  for (const std::string name : {"header-less-fields", "header-more-fields", "header-wrong-header",
                                 "missing-quote", "quotes-with-unescaped-quote"}) {
    CHECK_MESSAGE(!read(name).error.empty(), name);
  }
  CHECK(read("header-no-header").notes.ends_with("holds no documents\n"));
  CHECK(read("unescaped-quote").records.at(0).text.find('"') != std::string::npos);
}
