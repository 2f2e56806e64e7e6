#include "api/label/listed_categories.h"

#include "store/documents.h"
#include "store/models.h"
#include "store/renames.h"
#include "store/runs.h"

namespace fstore {

namespace {

/// Merged categories keep both descriptions.
void rename_listed(CategoryList& list, const StringMap& new_names) {
  std::vector<std::string> old_names;
  old_names.reserve(new_names.size());
  for (const auto& [old_name, new_name] : new_names) old_names.push_back(old_name);
  StringMap renamed;
  for (const auto& [name, description] : list.spelt_as(old_names)) {
    std::string& kept = renamed[new_names.contains(name) ? new_names.at(name) : name];
    if (!kept.empty() && !description.empty()) kept += "; ";
    kept += description;
  }
  list.descriptions = std::move(renamed);
}

}  // namespace

void follow_renames(Connection& db, CategoryList& list) {
  const Renames renames(db);
  StringMap new_names;
  for (const StringMap& step : rename_steps(db)) {
    for (const auto& [old_name, new_name] : step) {
      const std::string present = renames.present_name(old_name);
      if (present != old_name) new_names[old_name] = present;
    }
  }
  if (!new_names.empty()) rename_listed(list, new_names);
}

ModelRun options_to_refit(Connection& db, const std::string& model) {
  const Run stored = run_of(db, model_kind, model);
  auto run = parse_options<ModelRun>(stored.options);
  CategoryList& list = run.recipe.categories;
  if (run.slice.target || list.descriptions.empty()) return run;
  for (const StringMap& step : rename_steps(db, stored.id)) rename_listed(list, step);
  return run;
}

Recipe recipe_for_labels(Connection& db, const std::optional<std::string>& model) {
  const std::string name = model_named(db, model.value_or("default"));
  if (!has_run(db, model_kind, name)) return {};
  const ModelRun run = options_to_refit(db, name);
  return run.slice.target ? Recipe() : run.recipe;
}

CategoryNames known_categories(Connection& db, const Recipe& recipe) {
  CategoryNames names(db);
  if (recipe.categories.descriptions.empty()) return names;
  for (const auto& [name, description] : recipe.categories.spelt_as(all_categories(db)))
    names.spelling(name);
  return names;
}

}  // namespace fstore
