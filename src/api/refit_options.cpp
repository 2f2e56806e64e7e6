#include "api/refit_options.h"

#include "store/renames.h"

namespace fstore {

namespace {

std::string spelt_as_selected(const std::string& name, const std::vector<std::string>& names) {
  const std::optional<std::uint32_t> found = match_category(names, name);
  return found ? names[*found] : name;
}

std::string spelt_as_listed(const std::string& name, const std::vector<std::string>& names) {
  CategoryList list;
  list.descriptions.emplace(name, "");
  return list.spelt_as(names).begin()->first;
}

/// Merged categories join their descriptions. An undone merge cannot part them again.
StringMap descriptions_after(const std::vector<RenameStep>& steps, const StringMap& descriptions) {
  StringMap renamed;
  for (const auto& [name, description] : descriptions) {
    const std::vector<std::string> names = names_after(steps, name, spelt_as_listed);
    for (const std::string& part : names) renamed.try_emplace(part);
    std::string& kept = renamed[names[0]];
    if (!kept.empty() && !description.empty()) kept += "; ";
    kept += description;
  }
  return renamed;
}

}  // namespace

StringMap with_present_names(Connection& db, const Run& run, StringMap options) {
  if (options.contains("target")) return options;  // its categories are not labels
  if (const auto one = options.find("category"); one != options.end())
    one->second = names_after(rename_steps(db, run.id), one->second, spelt_as_selected)[0];
  if (const auto listed = options.find("categories"); listed != options.end()) {
    CategoryList list;
    list.option().parse(listed->second);
    const StringMap renamed = descriptions_after(rename_steps(db, run.id), list.descriptions);
    if (renamed != list.descriptions) listed->second = to_json(renamed);
  }
  return options;
}

ModelRun options_to_refit(Connection& db, const std::string& model) {
  const Run run = run_of(db, model_kind, model);
  return parse_options<ModelRun>(with_present_names(db, run, run.options));
}

SelectOptions options_to_reselect(Connection& db, const std::string& feature_set) {
  const Run run = run_of(db, feature_set_kind, feature_set);
  return parse_options<SelectOptions>(with_present_names(db, run, run.options));
}

void follow_renames(Connection& db, CategoryList& list) {
  const Renames renames(db);
  RenameStep followed;
  for (const RenameStep& step : rename_steps(db)) {
    for (const auto& [old_name, new_name] : step) {
      const std::string present = renames.present_name(old_name);
      if (present != old_name && !followed.contains(old_name)) followed.emplace(old_name, present);
    }
  }
  list.descriptions = descriptions_after({followed}, list.descriptions);
}

void mark_renamed_runs_stale(Connection& db) {
  for (const Run& run : all_runs(db)) {
    if (with_present_names(db, run, run.options) != run.options) mark_run_stale(db, run);
  }
}

}  // namespace fstore
