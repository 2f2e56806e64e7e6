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
  StoredExperiment stored = stored_experiment(db, name);
  StringMap in_force = settings;
  in_force.merge(stored.settings);
  Experiment experiment =
      parse_experiment(name + ".toml", stored.source, in_force, [&](const std::string& file) {
        if (is_setting(settings, file)) return read_file(file);
        if (!stored.files.contains(file)) {
          fail("'{}' is not stored with the experiment, and a stored one reads no file", file);
        }
        return stored.files.at(file);
      });
  experiment.name = name;
  return experiment;
}

void save_experiment(Connection& db, const Experiment& experiment) {
  for (const ResultTable& table : experiment.tables) {
    at_place(table.place, [&] { prepare(db, experiment, table); });
  }
  replace_experiment(db, experiment);
  std::size_t position = 0;
  for (const Step& step : experiment.steps) {
    Json grid = Json::object();
    for (const auto& [name, text] : step.grid) grid[name] = typed(text);
    insert_step(db, experiment.name, ++position, step.kind->verb, step.name, step.tag, dump(grid));
  }
}

std::vector<Table> save_results(Connection& db, const Experiment& experiment) {
  std::vector<Table> results;
  for (const ResultTable& table : experiment.tables) {
    Table& result = results.emplace_back();
    at_place(table.place, [&] { prepare(db, experiment, table).send_to(result); });
    insert_result(db, experiment.name, results.size(), table, result);
  }
  return results;
}

}  // namespace fstore
