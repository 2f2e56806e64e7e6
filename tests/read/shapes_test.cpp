// Random labelled tables, written in every shape among misleading columns, read back exactly or
// are refused.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "read/support.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;
using Documents = std::multiset<std::pair<std::string, std::set<std::string>>>;

enum class Labels { single, separated, list, python, flag_object, flag_columns, count };
enum class Shape {
  csv,
  semicolons,
  tsv,
  headless,
  titled,
  workbook,
  lines,
  array,
  wrapped,
  nested,
  columns,
  indexed_columns,
  keyed,
  pandas_split,
  values,
  splits,
  count
};

class Generator {
 public:
  explicit Generator(unsigned seed)
      : random_(seed),
        labels_(Labels(below(int(Labels::count)))),
        shape_(Shape(seed % int(Shape::count))) {
    const bool nameless = shape_ == Shape::headless || shape_ == Shape::values;
    if (nameless && labels_ == Labels::flag_columns) labels_ = Labels::single;
    const std::string text_name = pick({"text", "Review", "body", "story", "verified_reviews"});
    const std::string label_name = pick({"label", "Category", "kind", "airline_sentiment"});
    Strings names{text_name};
    const Strings categories{"billing", "text", "late parcel", "Rückgabe"};
    if (labels_ == Labels::flag_columns) {
      names.insert(names.end(), {"billing", "fault"});
    } else {
      names.push_back(label_name);
    }
    for (const char* side :
         {"tweet_id", "date", "when", "score", "row", "author", "feedback", "lang"}) {
      // Nothing could tell a further column of yes or no from the labels' own.
      if (below(3) == 0 && (labels_ != Labels::flag_columns || side != std::string("feedback")))
        names.emplace_back(side);
    }
    std::ranges::shuffle(names, random_);
    for (std::size_t i = 0, size = 24 + below(20); i < size; ++i) {
      std::string text = "the";
      for (std::size_t n = 8 + below(8); n > 0; --n)
        text += pick(
            {" parcel", " refund", ", please", " \"now\"", " it's", "; café", " 12", "\nlater"});
      std::set<std::string> labels{pick(categories)};
      if (labels_ != Labels::single && below(3) == 0) labels.insert(pick(categories));
      Json all{{text_name, text},
               {"tweet_id", 570'000'000'000 + below(3)},
               {"date", fmt::format("{}-Jul-18", 1 + below(2))},
               {"when", fmt::format("2024-01-0{}", 1 + below(2))},
               {"score", below(1000) / 999.0},
               {"row", i},
               {"author", fmt::format("Ann {}", char('A' + i))},
               {"feedback", below(2)},
               {"lang", pick({"en", "de"})},
               {"billing", below(2)},
               {"fault", below(2)}};
      if (labels_ == Labels::flag_columns) {
        labels.clear();
        for (const char* name : {"billing", "fault"}) {
          if (all[name] == 1) labels.insert(name);
        }
      }
      all[label_name] = label_cell(labels, categories);
      Json& row = rows_.emplace_back();
      for (const std::string& name : names) row[name] = all[name];
      documents.emplace(text, labels);
    }
  }

  std::string file() const {
    Json out;
    Strings names;
    for (const auto& field : rows_[0].items()) names.push_back(field.key());
    std::string lines;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Json& row = rows_[i];
      const Json values = std::vector<Json>(row.begin(), row.end());
      const std::string index = std::to_string(i);
      lines += (shape_ == Shape::nested ? Json{{"data", row}} : row).dump() + "\n";
      if (shape_ == Shape::array) out.push_back(row);
      if (shape_ == Shape::wrapped) out["rows"].push_back(row);
      if (shape_ == Shape::keyed) out[index] = row;
      if (shape_ == Shape::values) out.push_back(values);
      if (shape_ == Shape::pandas_split) out["data"].push_back(values), out["columns"] = names;
      if (shape_ == Shape::splits) out[i % 3 == 0 ? "test" : "train"].push_back(row);
      for (const std::string& name : names) {
        if (shape_ == Shape::columns) out[name].push_back(row[name]);
        if (shape_ == Shape::indexed_columns) out[name][index] = row[name];
      }
    }
    if (shape_ >= Shape::lines) return out.is_null() ? lines : out.dump(1);
    std::string table = shape_ == Shape::titled ? "Tickets of the week\n\n" : "";
    if (shape_ != Shape::headless) table += line_of(names);
    for (const Json& row : rows_) table += line_of(row);
    if (shape_ != Shape::workbook) return table;
    return packed(
        {{"xl/workbook.xml", R"(<w><sheet name="a" id="a"/></w>)"},
         {"xl/_rels/workbook.xml.rels", R"(<r><Relationship Id="a" Target="a.xml"/></r>)"},
         {"xl/a.xml", "<w>" + table + "</w>"}},
        "zip");
  }

  std::string name() const {
    return shape_ >= Shape::lines ? "a.json" : shape_ == Shape::tsv ? "a.tsv" : "a.csv";
  }

  Documents documents;

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }

  Json label_cell(const std::set<std::string>& labels, const Strings& categories) const {
    if (labels_ == Labels::list) return labels;
    if (labels_ == Labels::python) return "['" + join(labels, "' '") + "']";
    if (labels_ != Labels::flag_object) return join(labels, "|");
    Json flags;
    for (const std::string& category : categories) flags[category] = labels.contains(category);
    return flags;
  }

  std::string line_of(const Json& values) const {
    Strings cells;
    for (const Json& value : values) {
      const std::string cell = value.is_string() ? value.get<std::string>() : value.dump();
      const bool plain = cell.find_first_of(",;\"\n") == cell.npos;
      cells.push_back(shape_ == Shape::workbook ? "<c t=\"str\"><v>" + cell + "</v></c>"
                      : plain                   ? cell
                                                : '"' + replace_all(cell, "\"", "\"\"") + '"');
    }
    if (shape_ == Shape::workbook) return "<row>" + join(cells, "") + "</row>";
    return join(cells, shape_ == Shape::tsv          ? "\t"
                       : shape_ == Shape::semicolons ? ";"
                                                     : ",") +
           "\n";
  }

  std::mt19937 random_;
  Labels labels_;
  Shape shape_;
  std::vector<Json> rows_;
};

Documents documents_of(const Reading& read) {
  Documents documents;
  for (const Record& record : read.records)
    documents.emplace(record.text, std::set(record.labels.begin(), record.labels.end()));
  return documents;
}

}  // namespace

TEST_CASE("a random table in any shape is read exactly, or refused with the way to read it") {
  constexpr unsigned rounds = 320;
  unsigned unaided = 0;
  for (unsigned seed = 0; seed < rounds; ++seed) {
    const Generator table(seed);
    const std::string file = table.file();
    const Reading read = read_one(table.name(), file);
    INFO("seed ", seed, ": ", read.error, "\n", file.substr(0, 300));
    if (read.error.empty()) {
      CHECK((documents_of(read) == table.documents));
      ++unaided;
      continue;
    }
    // Advice to try must be right. Of several columns that are offered, one must be.
    const auto offers = split(read.error, "--label ");
    const bool is_advice = read.error.find("; try --label ") != std::string::npos;
    CHECK((is_advice || read.error.find("pass one of --label ") != std::string::npos));
    CHECK(std::any_of(offers.begin() + 1, offers.end(), [&](std::string_view offer) {
      const StringMap options{{"label", std::string(split(offer, ", ")[0])}};
      return documents_of(read_one(table.name(), file, options)) == table.documents;
    }));
  }
  CHECK(unaided > rounds / 2);
}
