#include "model/category_list.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

namespace {

std::string matching_form(std::string_view name) {
  return fold_case(collapse_spaces(replace_all(name, "_", " ")), Casing::standard);
}

}  // namespace

StringMap parse_category_json(std::string_view json) {
  // The callback discards what is nested deeper, so that no input can exhaust the stack.
  const auto all = nlohmann::json::parse(
      json, [](int depth, auto /*event*/, auto& /*value*/) { return depth < 3; }, false);
  const auto refuse = [&] {
    fail("expected a JSON array of names or an object of descriptions, found {:.40}", json);
  };
  if (!all.is_structured() || all.empty()) refuse();
  StringMap descriptions;
  for (const auto& item : all.items()) {
    const nlohmann::json& value = item.value();
    if (value.is_structured() || (all.is_array() && value.is_null())) refuse();
    std::string text = value.is_null() ? "" : value.dump();
    if (value.is_string()) text = trim(value.get<std::string>());
    const std::string name(all.is_array() ? text : trim(item.key()));
    if (name.empty()) refuse();
    descriptions[name] = all.is_array() ? "" : text;
  }
  return descriptions;
}

Option CategoryList::option() {
  return {"categories", "FILE|JSON",
          "The categories' names, one to a line, each with an optional description after a colon; "
          "a category needs no labelled example",
          [this](const std::string& text) {
            const bool is_json = trim(text).starts_with('[') || trim(text).starts_with('{');
            *this = is_json ? CategoryList{parse_category_json(text)} : CategoryList{{}, text};
          },
          [this]() -> std::optional<std::string> {
            if (!file.empty()) return file;
            return descriptions.empty() ? std::nullopt : std::optional(to_json(descriptions));
          }};
}

StringMap CategoryList::spelt_as(const std::vector<std::string>& labels) const {
  if (!file.empty())
    throw OptionError("categories", "expected a list of names, or their descriptions by name");
  if (descriptions.empty()) return {};
  StringMap spellings;
  for (const std::string& label : labels) spellings.try_emplace(matching_form(label), label);
  StringMap respelt;
  for (const auto& [name, description] : descriptions) {
    const std::string& alike = spellings.try_emplace(matching_form(name), name).first->second;
    std::string& kept = respelt[std::ranges::binary_search(labels, name) ? name : alike];
    if (kept.empty()) kept = description;
  }
  return respelt;
}

std::shared_ptr<Dataset> CategoryList::added_to(const std::shared_ptr<Dataset>& documents) const {
  std::set<std::string> names(documents->labels.categories.begin(),
                              documents->labels.categories.end());
  for (const auto& [name, description] : spelt_as(documents->labels.categories)) names.insert(name);
  if (names.size() == documents->labels.categories.size()) return documents;
  std::shared_ptr<Dataset> wider = subset(documents, all_rows(documents->rows()));
  wider->labels = documents->labels.restricted_to({names.begin(), names.end()});
  return wider;
}

}  // namespace fstore
