#include "store/experiments.h"

#include <algorithm>

#include "base/json_value.h"

namespace fstore {

namespace {

std::optional<std::string> figure_json(const std::optional<Figure>& figure) {
  if (!figure) return std::nullopt;
  const nlohmann::json by =
      figure->series.empty() ? nlohmann::json() : nlohmann::json(figure->series);
  return dump({{"kind", figure->kind},
               {"x", figure->x},
               {"y", figure->y},
               {"series", by},
               {"log_x", figure->log_x}});
}

}  // namespace

StoredExperiment stored_experiment(Connection& db, const std::string& name) {
  Statement row = db.query(
      "SELECT title, description, source, parameters, files FROM experiments WHERE name = ?", name);
  if (!row.next()) {
    fail("there is no stored experiment '{}' (the store has {}); a file's name must end in .toml",
         name, db.text("SELECT group_concat(name, ', ') FROM experiments").value_or("none"));
  }
  const auto text = [&](int column) { return std::string(row.text(column)); };
  const auto map = [&](int column) { return string_map_from_json(row.text(column)); };
  return {name, text(0), text(1), text(2), map(3), map(4)};
}

void replace_experiment(Connection& db, const StoredExperiment& experiment) {
  db.run(
      "INSERT INTO experiments VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (name) DO UPDATE "
      "SET (title, description, parameters, source, files) = (?2, ?3, ?4, ?5, ?6)",
      experiment.name, experiment.title, experiment.description, to_json(experiment.settings),
      experiment.source, to_json(experiment.files));
  db.run("DELETE FROM experiment_tables WHERE experiment = ?", experiment.name);
  db.run("DELETE FROM experiment_steps WHERE experiment = ?", experiment.name);
}

void insert_step(Connection& db, std::string_view experiment, std::size_t position,
                 std::string_view verb, std::string_view name, std::string_view tag,
                 std::string_view grid) {
  db.run("INSERT INTO experiment_steps VALUES (?, ?, ?, ?, ?, ?)", experiment, position, verb, name,
         tag, grid);
}

void insert_result(Connection& db, std::string_view experiment, std::size_t position,
                   const ResultTable& table, const Table& result) {
  auto rows = nlohmann::json::array();
  for (const Row& row : result.rows)
    std::ranges::transform(row, std::back_inserter(rows.emplace_back(nlohmann::json::array())),
                           json_of);
  db.run("INSERT INTO experiment_tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", experiment, position,
         table.name, table.title, table.note, table.query, dump(result.columns), dump(rows),
         figure_json(table.figure));
}

void save_request(Connection& db, const Run& run, const Request& request) {
  db.run("INSERT INTO experiment_runs VALUES (?, ?, ?)", run.id, request.experiment,
         to_json(request.options));
}

std::optional<Request> request_for(Connection& db, std::string_view kind, std::string_view name) {
  const std::optional<Run> run = find_run(db, kind, name);
  Statement row = db.query("SELECT experiment, request FROM experiment_runs WHERE run_id = ?");
  if (!run || !row.with(run->id).next()) return std::nullopt;
  return Request{std::string(row.text(0)), string_map_from_json(row.text(1))};
}

std::vector<std::string> experiment_names(Connection& db) {
  return db.texts("SELECT name FROM experiments ORDER BY name");
}

std::vector<std::string> experiments_using(Connection& db, const NamedKind& kind,
                                           std::string_view name) {
  return db.texts("SELECT experiment FROM experiment_steps WHERE verb = ? AND name = ?", kind.verb,
                  name);
}

bool has_results(Connection& db, std::string_view experiment) {
  return db.integer("SELECT 1 FROM experiment_tables WHERE experiment = ?", experiment).has_value();
}

std::vector<Run> delete_experiment(Connection& db, const std::string& name) {
  std::vector<Run> made = all_runs(db);
  std::erase_if(made, [&](const Run& run) {
    return db.text("SELECT experiment FROM experiment_runs WHERE run_id = ?", run.id) != name;
  });
  db.run("DELETE FROM experiments WHERE name = ?", name);
  if (db.getChanges() == 0)
    fail("there is no experiment named '{}'; the table experiments lists them", name);
  return made;
}

std::set<std::string> delete_results_if(Connection& db,
                                        const std::function<bool(std::string_view)>& matches) {
  std::set<std::string> names;
  for (Statement cells = db.query("SELECT DISTINCT experiment, atom FROM experiment_tables, "
                                  "json_tree(rows) WHERE type = 'text'");
       cells.next();) {
    if (matches(cells.text(1))) names.emplace(cells.text(0));
  }
  for (const std::string& name : names)
    db.run("DELETE FROM experiment_tables WHERE experiment = ?", name);
  return names;
}

}  // namespace fstore
