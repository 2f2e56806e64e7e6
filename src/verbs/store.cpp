#include <iostream>
#include <sstream>

#include "api/check/check.h"
#include "api/export/export.h"
#include "api/remove.h"
#include "api/report/report.h"
#include "api/sql.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

void run_info(Invocation& call, const NoOptions& /*none*/) {
  describe_store(call.store).send_to(call.rows);
}

struct ReportFileOptions : ReportOptions {
  std::string output = "report.html";

  OptionList options() {
    return OptionList{
               text_option("output", "FILE", "The page to write; - is standard output", output)} +
           ReportOptions::options();
  }
};

void run_report(Invocation& call, const ReportFileOptions& options) {
  OutputFile file(options.output, call.store.path());
  file.replace_only(".html .htm");
  const std::string page = render_report(call.store, options);
  file.write(page);
  file.finish();
  if (file.is_stream()) return;
  call.rows.begin({"file", "bytes"});
  call.rows.add({options.output, std::ssize(page)});
}

/// The argument is SQL, a .sql file, the name of a built-in query, or "-" for standard input.
std::string script_of(const std::string& argument) {
  if (argument == "-") return (std::ostringstream() << std::cin.rdbuf()).str();
  if (argument.ends_with(".sql")) return read_file(argument);
  return std::string(built_in_query(argument).value_or(argument));
}

void run_script(Invocation& call, const NoOptions& /*none*/) {
  SqlParameters parameters;
  for (const std::string& given : std::span(call.arguments).subspan(1)) {
    const std::size_t at = given.find('=');
    if (at == given.npos)
      fail("expected NAME=VALUE after the SQL, found '{}'; put the SQL in quotes", given);
    parameters.emplace_back(given.substr(0, at), parameter_value(call.store, given.substr(at + 1)));
  }
  run_sql(call.store, script_of(call.arguments[0]), parameters, call.rows);
}

void run_export(Invocation& call, const ExportOptions& options) {
  export_data(call.store, options);
}

void run_remove(Invocation& call, const RemoveOptions& options) {
  const RemoveResult result = remove(call.store, call.arguments, options);
  call.rows.begin({"kind", "name", "removed"});
  for (const auto& [kind, name, count] : result.removed)
    call.rows.add({kind, or_null(name), count});
  call.found_fault = !result.wiped;
}

struct CheckOptions {
  bool rebuild = false;

  OptionList options() {
    return {flag_option("rebuild", "First make all derived data anew from the documents", rebuild)};
  }
};

void run_check(Invocation& call, const CheckOptions& options) {
  if (options.rebuild) {
    rebuild_store(call.store);
    note("rebuilt the derived data");
  }
  const std::vector<Damage> damage = find_damage(call.store);
  call.found_fault = !damage.empty();
  if (damage.empty()) return note("the store is sound");
  note("{}: the store is damaged: {}", call.store.path(), counted(damage.size(), "fault"));
  call.rows.begin({"part", "problem", "remedy"});
  for (const Damage& fault : damage) call.rows.add({fault.part, fault.problem, fault.remedy});
}

}  // namespace

std::vector<Verb> store_verbs() {
  return {
      make_verb(run_info, {"info", "List what the store holds, and what is older than its data",
                           "fstore info news.db"}),
      make_verb(run_report,
                {"report",
                 "Write one web page on the collection, its models, its audit and its experiments",
                 "fstore report news.db -o report.html"}),
      make_verb(
          run_script,
          {"sql",
           "Run SQL on the store, with the fs_ functions, as one transaction",
           "fstore sql news.db \"SELECT * FROM fs_kwic(:term) LIMIT 5\" term=wheat",
           {{"SQL",
             "Statements, a .sql file, the name of a built-in query, or - for standard input"},
            {"VALUES", "NAME=VALUE for each parameter :NAME", false, true}}}),
      make_verb(
          run_export,
          {"export",
           "Write a feature matrix, the documents, or a store with one model and nothing else",
           "fstore export news.db --split train -o train.svm"}),
      make_verb(run_remove,
                {"remove",
                 "Remove documents, a model, a feature set, an analysis or an experiment",
                 "fstore remove news.db --where \"text LIKE '%confidential%'\"",
                 {{"KEY", "The keys of documents", false, true}},
                 Access::write}),
      make_verb(run_check, {"check",
                            "Recount the derived data from the documents, and name any damage",
                            "fstore check news.db --rebuild",
                            {},
                            Access::as_found}),
  };
}

}  // namespace fstore
