// fs_fit: an aggregate that fits a model on the rows of any table.

#include <map>
#include <nlohmann/json.hpp>

#include "model/bytes.h"
#include "model/in_memory.h"
#include "sql/functions.h"
#include "text/unicode.h"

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
    // Labels are read as `ingest` reads them: | separates several, and letter case does not count.
    const AnalysisOptions& analysis = options_->second.analysis;
    const Casing casing = analysis.casing.value_or(casing_of(analysis.language));
    std::vector<std::string> own;
    for (const std::string_view label : split(row.text(1), "|")) {
      if (!trim(label).empty())
        own.push_back(
            spellings_.try_emplace(fold_case(trim(label), casing), trim(label)).first->second);
    }
    if (own.empty()) return;
    texts_.emplace_back(row.text(0));
    labels_.push_back(std::move(own));
  }

  Value result() const override {
    std::vector<Text> texts;
    texts.reserve(texts_.size());
    for (const std::string& text : texts_) texts.push_back({"", text});
    if (texts.empty()) return {};
    return to_bytes(*fit(texts, Labels::of(labels_), options_.value().second));
  }

 private:
  std::optional<std::pair<std::string, FitOptions>> options_;
  StringMap spellings_;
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
