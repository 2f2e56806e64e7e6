#include "python/worker.h"

#include <sqlite3.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <iostream>

#include "api/sql.h"
#include "api/term_vectors.h"
#include "api/train.h"
#include "base/json_value.h"
#include "cli/command_line.h"
#include "cli/interrupt.h"
#include "model/bytes.h"
#include "model/in_memory.h"

namespace fstore::python {

namespace {

using Json = nlohmann::json;

/// Each reply is a pair: what kind of thing it is, and the thing.
class Replies : public RowSink {
 public:
  explicit Replies(std::FILE* file) : file_(file) {}

  void send(std::string_view kind, Json value) {
    std::fputs((dump(Json::array({kind, std::move(value)})) + '\n').c_str(), file_);
  }

  void begin(std::vector<std::string> columns) override { send("columns", columns); }

  void add(Row row) override {
    Json cells = Json::array();
    for (const Value& value : row) {
      // JSON has no infinity.
      const auto* real = std::get_if<double>(&value);
      cells.push_back(real != nullptr && std::isinf(*real) ? Json{{"infinite", *real > 0 ? 1 : -1}}
                                                           : json_of(value));
    }
    send("row", std::move(cells));
  }

  void progress(std::string_view step, std::size_t done, std::size_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_progress_) return;
    next_progress_ = now + std::chrono::milliseconds(50);
    send("progress", Json::array({step, done, total}));
    std::fflush(file_);
  }

 private:
  std::FILE* file_;
  std::chrono::steady_clock::time_point next_progress_;
};

Value value_of(const Json& given) {
  if (given.is_number_integer()) return given.get<std::int64_t>();
  if (given.is_number()) return given.get<double>();
  return given.is_null() ? Value() : given.get<std::string>();
}

/// Unlike the command's, its parameters keep their types.
Verb sql_verb(const Json& request) {
  return {.run = [&request](Invocation& call) {
    SqlParameters parameters;
    for (const auto& [name, value] : request.at("parameters").items())
      parameters.emplace_back(name, value_of(value));
    const std::string& script = call.arguments.at(0);
    run_sql(call.store, built_in_query(script).value_or(script), parameters, call.rows);
  }};
}

Verb model_verb() {
  return {.run = [](Invocation& call) {
    const std::shared_ptr<Model> model = open_model(call.store, call.arguments.at(0));
    require_text_alone(*model);
    std::cout << to_bytes(*model) << std::flush;
  }};
}

Verb verb_of(const Json& request) {
  const std::string name = request.at("verb");
  if (name == "sql") return sql_verb(request);
  if (name == "model") return model_verb();
  for (Verb& verb : all_verbs()) {
    if (verb.name == name) return verb;
  }
  fail("there is no verb '{}'", name);
}

/// Says whether the verb found a fault.
bool run(const Json& request, Replies& replies) {
  const Verb verb = verb_of(request);
  parse_options(verb.options, request.at("options").get<StringMap>());
  const auto common = parse_options<CommonOptions>(request.at("common").get<StringMap>());
  const std::vector<std::string> arguments = request.at("arguments");
  undo_on_interrupt(request.at("store"));

  Monitor monitor{[&](const std::string& note) { replies.send("note", note); }};
  monitor.progress = std::bind_front(&Replies::progress, &replies);
  monitor.threads = common.threads.value_or(0);
  bool found_fault = false;
  run_monitored(monitor, [&] {
    Store store(request.at("store"), {verb.access, verb.creates, common.wait});
    Invocation call{store, arguments, replies};
    verb.run(call);
    store.commit();
    found_fault = call.found_fault;
  });
  return found_fault;
}

Json declared(const OptionList& options) {
  Json all = Json::array();
  for (const Option& option : options)
    all.push_back({{"name", option.name}, {"value", option.value}, {"help", help_of(option)}});
  return all;
}

}  // namespace

void serve(int socket) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input(fdopen(socket, "re"), std::fclose);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(fdopen(dup(socket), "we"),
                                                               std::fclose);
  if (!input || !output) fail("--for-python is for the Python package's own use");
  const Json request = Json::parse(input.get());
  Replies replies(output.get());
  const auto failed = [&](std::string_view kind, std::string_view message) {
    replies.send("error", Json::array({kind, message}));
  };
  try {
    replies.send("done", run(request, replies));
  } catch (const SqlError& error) {
    failed(error.code == SQLITE_BUSY ? "busy" : "store",
           describe_failure(request.at("store"), error));
  } catch (const OptionError& error) {
    failed("option", error.what());
  } catch (const std::bad_alloc&) {
    failed("memory", out_of_resources);
  } catch (const std::exception& error) {
    failed("input", error.what());
  }
}

void print_declarations() {
  Json verbs = Json::array();
  for (const Verb& verb : all_verbs()) {
    Json arguments = Json::array();
    for (const auto& [name, help, required, repeats] : verb.arguments) {
      arguments.push_back(
          {{"name", name}, {"help", help}, {"required", required}, {"repeats", repeats}});
    }
    verbs.push_back({{"name", verb.name},
                     {"summary", verb.summary},
                     {"arguments", arguments},
                     {"options", declared(verb.options)}});
  }
  std::cout << dump({{"verbs", verbs},
                     {"common", declared(CommonOptions().options())},
                     {"classifier", declared(FitOptions().options())},
                     {"vectorizer", declared(TermVectorOptions().options())}});
}

}  // namespace fstore::python
