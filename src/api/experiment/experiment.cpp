// From TOML to steps and tables.

#include "api/experiment/experiment.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "api/experiment/grid.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

namespace {

using Keys = std::vector<std::string_view>;

const std::vector<StepKind>& step_kinds() {
  static const std::vector<StepKind> kinds{{"analysis", &analysis_kind, "name", AnalysisOptions()},
                                           {"select", &feature_set_kind, "name", SelectOptions()},
                                           {"train", &model_kind, "name", TrainOptions()},
                                           {"eval", nullptr, "model", EvaluateOptions()}};
  return kinds;
}

OptionList list_options(StepOptions& options) {
  return std::visit([](auto& own) { return own.options(); }, options);
}

class Parser {
 public:
  Parser(const std::string& path, const FileReader& read, Experiment& experiment)
      : path_(path), read_(read), experiment_(experiment) {}

  void parse(const toml::table& top) {
    Keys keys{"name", "title", "description", "parameters", "table"};
    for (const StepKind& kind : step_kinds()) keys.push_back(kind.verb);
    allow_only(top, keys);
    experiment_.name = text_or(top, "name", std::filesystem::path(path_).stem());
    experiment_.title = text_or(top, "title", experiment_.name);
    experiment_.description = trim(text_or(top, "description", ""));
    if (const toml::node* declared = top.get("parameters")) read_parameters(table_of(*declared));
    apply_settings();

    // TOML groups the steps by verb; they run in the order of their lines.
    std::map<toml::source_position, std::pair<const StepKind*, const toml::table*>> steps;
    for (const StepKind& kind : step_kinds()) {
      for (const toml::table* step : sections(top, kind.verb)) {
        steps[step->source().begin] = {&kind, step};
      }
    }
    for (const auto& [position, step] : steps) add_steps(*step.first, *step.second);
    for (const toml::table* table : sections(top, "table")) add_table(*table);
    if (experiment_.steps.empty() && experiment_.tables.empty()) {
      fail("{}: expected steps such as [[train]], or a [[table]], and found none", path_);
    }
  }

 private:
  std::string place(const auto& located) const {
    return fmt::format("{}:{}", path_, located.source().begin.line);
  }

  void allow_only(const toml::table& table, const Keys& keys) const {
    for (const auto& [key, value] : table) {
      if (std::ranges::count(keys, key.str()) == 0) {
        fail("{}: unknown key '{}'; expected one of {}", place(key), key.str(), join(keys, ", "));
      }
    }
  }

  const toml::table& table_of(const toml::node& node) const {
    if (!node.is_table()) fail("{}: expected a table of keys and values", place(node));
    return *node.as_table();
  }

  std::vector<const toml::table*> sections(const toml::table& top, std::string_view key) const {
    std::vector<const toml::table*> found;
    const toml::node* all = top.get(key);
    if (all == nullptr) return found;
    if (!all->is_array()) fail("{}: expected [[{}]], in double brackets", place(*all), key);
    for (const toml::node& one : *all->as_array()) found.push_back(&table_of(one));
    return found;
  }

  /// The value as it would be written on the command line.
  std::string text_of(const toml::node& node) const {
    if (node.is_string()) return node.as_string()->get();
    if (node.is_integer()) return std::to_string(node.as_integer()->get());
    if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
    if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
    fail("{}: expected a text, a number, true or false", place(node));
  }

  std::string text_or(const toml::table& table, std::string_view key, std::string fallback) const {
    return table.contains(key) ? text_of(*table.get(key)) : std::move(fallback);
  }

  std::string required(const toml::table& table, std::string_view key) const {
    if (!table.contains(key)) fail("{}: expected the key '{}' here", place(table), key);
    return text_of(*table.get(key));
  }

  bool flag_or(const toml::table& table, std::string_view key, bool fallback) const {
    const toml::node* node = table.get(key);
    if (node != nullptr && !node->is_boolean()) fail("{}: expected true or false", place(*node));
    return table[key].value_or(fallback);
  }

  Parameter parameter_of(const toml::node& node) const {
    if (!node.is_array()) return {{{text_of(node)}}};
    Parameter list{{}, true};
    for (const toml::node& item : *node.as_array()) {
      const toml::table* members = item.as_table();
      list.choices.push_back({members != nullptr ? required(*members, "name") : text_of(item)});
      if (members == nullptr) continue;
      for (const auto& [key, value] : *members) {
        list.choices.back().members.emplace(key.str(), text_of(value));
      }
    }
    if (list.choices.empty()) fail("{}: expected a list of one value or more", place(node));
    return list;
  }

  void read_parameters(const toml::table& declared) {
    for (const auto& [key, value] : declared) parameters_.emplace(key.str(), parameter_of(value));
  }

  void apply_settings() {
    std::vector<std::string> names;
    for (const auto& [name, parameter] : parameters_) names.push_back(name);
    for (const auto& setting : experiment_.settings) {
      if (!parameters_.contains(setting.first)) {
        fail("--set: {} has no parameter '{}'; it has {}", path_, setting.first,
             names.empty() ? "none" : join(names, ", "));
      }
      at_place("--set " + setting.first, [&] { parameters_[setting.first].set(setting.second); });
    }
    for (const auto& [name, parameter] : parameters_) {
      if (!parameter.is_list) experiment_.parameters[name] = parameter.choices[0].text;
    }
  }

  const std::string& file(const std::string& name) {
    if (!experiment_.files.contains(name)) {
      std::string content = read_(name);
      if (!is_utf8(content)) fail("{}: expected UTF-8; save the file with that encoding", name);
      experiment_.files[name] = std::move(content);
    }
    return experiment_.files[name];
  }

  std::string sql(const std::string& query) {
    return std::string(trim(query.ends_with(".sql") ? file(query) : query));
  }

  /// An empty value omits the option, so that one grid can cover learners with different options.
  void set_option(Step& step, const Option& option, const std::string& value) {
    if (value.empty() || (option.value.empty() && value == "false")) return;
    parse_options({option},
                  {{std::string(option.name), step.request[std::string(option.name)] =
                                                  option.name == "query" ? sql(value) : value}});
    if (option.name == "stopwords" && std::get<AnalysisOptions>(step.options).has_stop_list_file())
      file(value);
  }

  void add_steps(const StepKind& kind, const toml::table& declared) {
    Keys keys{kind.name_key, "tag"};
    for (StepOptions defaults = kind.defaults; const Option& option : list_options(defaults)) {
      if (option.name != kind.name_key) keys.push_back(option.name);
    }
    allow_only(declared, keys);

    // An option with a list as its value becomes a parameter of this step, named after the option.
    Parameters parameters = parameters_;
    StringMap templates{{std::string(kind.name_key), required(declared, kind.name_key)}};
    for (const auto& [key, value] : declared) {
      const std::string name(key.str());
      if (value.is_array()) parameters[name] = parameter_of(value);
      templates[name] = value.is_array() ? "{" + name + "}" : text_of(value);
    }
    std::vector<std::string> axes;
    for (const std::string_view key : keys) {
      if (!declared.contains(key)) continue;
      at_place(place(*declared.get(key)), [&] {
        const auto names = mentioned_parameters(templates.find(key)->second, parameters);
        axes.insert(axes.end(), names.begin(), names.end());
      });
    }
    std::vector<GridPoint> points;
    at_place(place(declared), [&] { points = GridPoint::all(axes, parameters); });
    for (const GridPoint& point : points) add_step(kind, declared, templates, point);
  }

  void add_step(const StepKind& kind, const toml::table& declared, StringMap values,
                const GridPoint& point) {
    for (auto& [key, value] : values) value = point.fill(value);
    Step step{&kind, place(declared), values[std::string(kind.name_key)], values["tag"],
              kind.defaults};
    step.grid = point.coordinates();
    for (const Option& option : list_options(step.options)) {
      if (!declared.contains(option.name)) continue;
      at_place(place(*declared.get(option.name)),
               [&] { set_option(step, option, values[std::string(option.name)]); });
    }
    if (step.name.empty()) fail("{}: expected a {} that is not empty", step.place, kind.name_key);
    if (kind.makes != nullptr && !names_.emplace(kind.verb, step.name).second) {
      fail(
          "{}: the {} '{}' is made twice; "
          "put each list of a grid in the name, as in \"svm-{{cost}}\"",
          step.place, kind.makes->noun, step.name);
    }
    experiment_.steps.push_back(std::move(step));
  }

  Figure figure_of(const toml::table& declared) const {
    allow_only(declared, {"kind", "x", "y", "series", "log_x"});
    Figure figure{text_or(declared, "kind", "line"), required(declared, "x"),
                  required(declared, "y"), text_or(declared, "series", ""),
                  flag_or(declared, "log_x", false)};
    if (figure.kind != "line" && figure.kind != "bar") {
      fail("{}: expected the kind line or bar, found '{}'", place(declared), figure.kind);
    }
    return figure;
  }

  void add_table(const toml::table& declared) {
    allow_only(declared, {"name", "title", "note", "query", "figure", "print"});
    ResultTable table{place(declared), required(declared, "name")};
    table.title = text_or(declared, "title", table.name);
    table.note = trim(text_or(declared, "note", ""));
    table.printed = flag_or(declared, "print", true);
    const std::string query = required(declared, "query");
    at_place(place(*declared.get("query")), [&] { table.query = sql(query); });
    if (const toml::node* figure = declared.get("figure"))
      table.figure = figure_of(table_of(*figure));
    if (!names_.emplace("table", table.name).second) {
      fail("{}: there is a table named '{}' already", table.place, table.name);
    }
    experiment_.tables.push_back(std::move(table));
  }

  const std::string& path_;
  const FileReader& read_;
  Experiment& experiment_;
  Parameters parameters_;
  std::set<std::pair<std::string_view, std::string>> names_;
};

}  // namespace

Experiment parse_experiment(const std::string& path, std::string source, StringMap settings,
                            const FileReader& read) {
  Experiment experiment{{.source = std::move(source), .settings = std::move(settings)}};
  try {
    Parser(path, read, experiment).parse(toml::parse(experiment.source));
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", path, error.source().begin.line, error.description());
  }
  return experiment;
}

void at_place(const std::string& place, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    const auto* of_sql = dynamic_cast<const SqlError*>(&error);
    if (of_sql != nullptr && !of_sql->is_of_statement()) throw;
    fail("{}: {}", place, error.what());
  }
}

}  // namespace fstore
