// fs_fit: an aggregate that fits a model on the rows of any table.

#include <nlohmann/json.hpp>

#include "model/bytes.h"
#include "model/in_memory.h"
#include "sql/functions.h"
#include "text/language.h"
#include "text/spellings.h"

namespace fstore {

namespace {

/// Option names may use underscores, as in Python. Values may be of any JSON type.
FitOptions options_from(std::string_view json) {
  const auto object = nlohmann::json::parse(json, nullptr, false);
  if (!object.is_object())
    fail(R"(expected options as a JSON object such as {{"learner": "bayes"}}, found {:.40})", json);
  StringMap given;
  for (const auto& item : object.items()) {
    const nlohmann::json& value = item.value();
    if (!value.is_null())
      given[replace_all(item.key(), "_", "-")] =
          value.is_string() ? value.get<std::string>() : value.dump();
  }
  return parse_options<FitOptions>(given);
}

class FitAggregate : public Aggregate {
 public:
  void add(const Arguments& row) override {
    const std::string_view json = row.text_or(2, "{}");
    if (!options_) options_.emplace(json, options_from(json));
    if (options_->first != json) fail("expected the same options in every row");
    std::vector<std::string> own;
    for (const std::string_view label : split(row.text(1), "|")) {
      if (!trim(label).empty()) own.emplace_back(label);
    }
    if (own.empty()) return;
    texts_.emplace_back(row.text(0));
    labels_.push_back(std::move(own));
  }

  Value result() const override {
    std::vector<Text> texts;
    texts.reserve(texts_.size());
    for (const std::string& text : texts_) texts.push_back({"", text});
    if (texts.empty() && (!options_ || options_->second.recipe.categories.descriptions.empty()))
      return {};
    FitOptions options = options_.value().second;
    adopt_language(options.analysis, texts);
    // As in `ingest`, the letter case of labels does not count.
    CategorySpellings spellings(options.analysis.completed().casing.value());
    std::vector<std::vector<std::string>> labels = labels_;
    for (std::vector<std::string>& own : labels) {
      for (std::string& label : own) label = spellings.spelling(label);
    }
    return to_bytes(*fit(texts, Labels::of(labels), options));
  }

 private:
  std::optional<std::pair<std::string, FitOptions>> options_;
  std::vector<std::string> texts_;
  std::vector<std::vector<std::string>> labels_;
};

}  // namespace

// The options can name a stop list file, so an untrusted schema must not be able to call fs_fit.
void define_fit_aggregate(Registry& registry) {
  registry.aggregate({"fs_fit", {"text", "label", "options"}, 2, Purity::reads_store, true},
                     [] { return std::make_unique<FitAggregate>(); });
}

}  // namespace fstore
