#include "store/renames.h"

#include <algorithm>

#include "base/strings.h"

namespace fstore {

void save_renames(Connection& db, std::int64_t step, const StringMap& renames) {
  Statement insert = db.query(
      "INSERT INTO label_renames SELECT ?, ?, ?, ifnull(max(id), 0), "
      "(SELECT ifnull(max(id), 0) FROM documents), NULL FROM runs");
  for (const auto& [old_name, new_name] : renames) insert.with(step, old_name, new_name).run();
}

std::vector<std::string> undo_renames(Connection& db, std::int64_t step) {
  db.run("UPDATE label_renames SET last_run_at_undo = (SELECT max(id) FROM runs) WHERE step_id = ?",
         step);
  return db.texts(
      "SELECT DISTINCT new_name FROM label_renames JOIN labels ON category = new_name "
      "WHERE step_id = ? AND old_name <> new_name AND document_id > last_document ORDER BY 1",
      step);
}

std::vector<RenameStep> rename_steps(Connection& db, std::int64_t since_run) {
  Statement row = db.query(
      "SELECT step_id, iif(undone, new_name, old_name), iif(undone, old_name, new_name) "
      "FROM label_renames JOIN label_steps ON id = step_id "
      "WHERE iif(undone, last_run < ?1 AND ?1 <= last_run_at_undo, last_run >= ?1) "
      "ORDER BY iif(undone, -step_id, step_id), old_name <> new_name, old_name",
      since_run);
  std::vector<RenameStep> steps;
  for (std::int64_t step = 0; row.next(); step = row.integer(0)) {
    if (row.integer(0) != step) steps.emplace_back();
    steps.back().emplace(row.text(1), row.text(2));
  }
  return steps;
}

std::vector<std::string> names_after(const std::vector<RenameStep>& steps, const std::string& name,
                                     const Respelling& respelt) {
  std::vector<std::string> names{name};
  for (const RenameStep& step : steps) {
    std::vector<std::string> old_names;
    if (respelt) {
      old_names.reserve(step.size());
      for (const auto& pair : step) old_names.push_back(pair.first);
    }
    std::vector<std::string> next;
    for (const std::string& before : names) {
      const auto [first, last] = step.equal_range(respelt ? respelt(before, old_names) : before);
      if (first == last) next.push_back(before);
      for (auto pair = first; pair != last; ++pair) next.push_back(pair->second);
    }
    names = std::move(next);
  }
  return names;
}

Renames::Renames(Connection& db) : casing_(label_casing(db)) {
  for (const RenameStep& step : rename_steps(db)) {
    const std::vector<RenameStep> alone{step};
    for (auto& [old_name, name] : present_) name = names_after(alone, name)[0];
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
