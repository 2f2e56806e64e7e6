#include "api/label/listed_categories.h"

#include "api/refit_options.h"
#include "store/documents.h"
#include "store/models.h"
#include "store/runs.h"

namespace fstore {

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
