#include "api/experiment/stored.h"

#include <algorithm>
#include <filesystem>

#include "base/json_value.h"
#include "base/strings.h"

namespace fstore {

namespace {

using Json = nlohmann::json;

bool is_setting(const StringMap& settings, const std::string& name) {
  return std::ranges::any_of(settings, [&](const auto& setting) {
    return setting.second == name || std::ranges::count(split(setting.second, ","), name) != 0;
  });
}

/// Converts numeric text to a number, so that SQL sorts and compares it numerically.
Json typed(const std::string& text) {
  const Json number = Json::parse(text, nullptr, false);
  return number.is_number() ? number : Json(text);
}

Value bound(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  return json.is_number_float() ? Value(json.get<double>()) : Value(json.get<std::int64_t>());
}

std::optional<std::string> figure_json(const std::optional<Figure>& figure) {
  if (!figure) return std::nullopt;
  return dump({{"kind", figure->kind},
               {"x", figure->x},
               {"y", figure->y},
               {"series", figure->series.empty() ? Json() : Json(figure->series)},
               {"log_x", figure->log_x}});
}

Statement prepare(Connection& db, const Experiment& experiment, const ResultTable& table) {
  Statement query = db.untrusted_select(table.query);
  for (const auto& [name, text] : experiment.parameters) query.set(":" + name, bound(typed(text)));
  query.set(":experiment", experiment.name);
  if (!table.figure) return query;
  const std::vector<std::string> columns = query.column_names();
  for (const std::string& column : {table.figure->x, table.figure->y, table.figure->series}) {
    if (!column.empty() && std::ranges::count(columns, column) == 0) {
      fail("the figure needs a column '{}', and the query gives {}", column, join(columns, ", "));
    }
  }
  return query;
}

}  // namespace

Experiment read_experiment(const std::string& path, const StringMap& settings) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  return parse_experiment(path, read_file(path), settings, [&](const std::string& name) {
    return read_file(is_setting(settings, name) ? name : (folder / name).string());
  });
}

Experiment load_experiment(Connection& db, const std::string& name, const StringMap& settings) {
  Statement row =
      db.query("SELECT source, parameters, files FROM experiments WHERE name = ?", name);
  if (!row.next()) {
    fail("there is no stored experiment '{}' (the store has {}); a file's name must end in .toml",
         name, db.text("SELECT group_concat(name, ', ') FROM experiments").value_or("none"));
  }
  StringMap in_force = settings;
  in_force.merge(string_map_from_json(row.text(1)));
  const StringMap files = string_map_from_json(row.text(2));
  Experiment experiment = parse_experiment(
      name + ".toml", std::string(row.text(0)), in_force, [&](const std::string& file) {
        if (is_setting(settings, file)) return read_file(file);
        if (!files.contains(file)) {
          fail("'{}' is not stored with the experiment, and a stored one reads no file", file);
        }
        return files.at(file);
      });
  experiment.name = name;
  return experiment;
}

void save_experiment(Connection& db, const Experiment& experiment) {
  for (const ResultTable& table : experiment.tables) {
    at_place(table.place, [&] { prepare(db, experiment, table); });
  }
  db.run(
      "INSERT INTO experiments VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (name) DO UPDATE "
      "SET (title, description, parameters, source, files) = (?2, ?3, ?4, ?5, ?6)",
      experiment.name, experiment.title, experiment.description, to_json(experiment.settings),
      experiment.source, to_json(experiment.files));
  db.run("DELETE FROM experiment_tables WHERE experiment = ?", experiment.name);
  db.run("DELETE FROM experiment_steps WHERE experiment = ?", experiment.name);
  Statement insert = db.query("INSERT INTO experiment_steps VALUES (?, ?, ?, ?, ?, ?)");
  std::int64_t position = 0;
  for (const Step& step : experiment.steps) {
    Json grid = Json::object();
    for (const auto& [name, text] : step.grid) grid[name] = typed(text);
    insert.with(experiment.name, ++position, step.kind->verb, step.name, step.tag, dump(grid))
        .run();
  }
}

std::vector<Table> save_results(Connection& db, const Experiment& experiment) {
  std::vector<Table> results;
  for (const ResultTable& table : experiment.tables) {
    Table& result = results.emplace_back();
    at_place(table.place, [&] { prepare(db, experiment, table).send_to(result); });
    Json rows = Json::array();
    for (const Row& row : result.rows)
      std::ranges::transform(row, std::back_inserter(rows.emplace_back(Json::array())), json_of);
    db.run("INSERT INTO experiment_tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", experiment.name,
           results.size(), table.name, table.title, table.note, table.query, dump(result.columns),
           dump(rows), figure_json(table.figure));
  }
  return results;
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
