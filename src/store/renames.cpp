#include "store/renames.h"

#include "base/strings.h"

namespace fstore {

void save_renames(Connection& db, std::int64_t step, const StringMap& renames) {
  Statement insert =
      db.query("INSERT INTO label_renames SELECT ?, ?, ?, ifnull(max(id), 0) FROM runs");
  for (const auto& [old_name, new_name] : renames) insert.with(step, old_name, new_name).run();
}

std::vector<StringMap> rename_steps(Connection& db, std::int64_t since_run) {
  Statement row = db.query(
      "SELECT step_id, old_name, new_name FROM label_renames JOIN label_steps ON id = step_id "
      "WHERE NOT undone AND last_run >= ? ORDER BY step_id",
      since_run);
  std::vector<StringMap> steps;
  for (std::int64_t step = 0; row.next(); step = row.integer(0)) {
    if (row.integer(0) != step) steps.emplace_back();
    steps.back().emplace(row.text(1), row.text(2));
  }
  return steps;
}

Renames::Renames(Connection& db) : casing_(label_casing(db)) {
  for (const StringMap& step : rename_steps(db)) {
    for (auto& [old_name, name] : present_) {
      if (const auto again = step.find(name); again != step.end()) name = again->second;
    }
    for (const auto& [old_name, new_name] : step) present_[folded(old_name)] = new_name;
    for (const auto& [old_name, new_name] : step) present_.erase(folded(new_name));
  }
}

std::string Renames::folded(std::string_view label) const {
  return fold_case(trim(label), casing_);
}

std::string Renames::present_name(const std::string& label) const {
  const auto found = present_.find(folded(label));
  return found == present_.end() ? label : found->second;
}

Labelling Renames::followed(const Labelling& labelling, const CategoryNames& names) const {
  Labelling now{.no_category = labelling.no_category};
  for (const std::string& label : labelling.categories) {
    const std::string name = present_name(label);
    now.categories.insert(names.find(name).value_or(name));
  }
  return now;
}

void Renames::follow(Record& row) {
  if (present_.empty()) return;
  std::set<std::string> labels;
  for (const std::string& label : row.labels) {
    const std::string name = present_name(label);
    if (name != label) followed_.emplace(label, name);
    labels.insert(name);
  }
  row.labels.assign(labels.begin(), labels.end());
  for (std::string& category : row.denied) category = present_name(category);
}

void Renames::note_followed() const {
  std::vector<std::string> pairs;
  pairs.reserve(followed_.size());
  for (const auto& [label, name] : followed_)
    pairs.push_back(fmt::format("'{}' as '{}'", label, name));
  if (!pairs.empty()) note("read {}, following fstore label --rename", some_of(pairs));
}

}  // namespace fstore
