#include <sqlite3.h>

#include <iostream>
#include <sstream>

#include "base/embedded.h"
#include "base/strings.h"
#include "jobs/verb.h"
#include "store/refresh.h"

namespace fstore {

namespace {

/// The text itself, or that of the file or built-in query that it names.
std::string script_of(const std::string& argument) {
  if (argument == "-") return (std::ostringstream() << std::cin.rdbuf()).str();
  if (argument.ends_with(".sql")) return read_file(argument);
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("queries/") &&
        file.path.ends_with(fmt::format("/{}.sql", argument))) {
      return std::string(file.content);
    }
  }
  return argument;
}

/// As the sqlite3 shell reads a parameter: a number if it is written as one, else text.
Value parameter_value(Database db, std::string_view text) {
  Query typed = db.query(
      "SELECT iif(json_valid(?1), iif(json_type(?1) IN ('integer', 'real'), ?1 ->> '$', ?1), ?1)",
      text);
  typed.next();
  return typed.value(0);
}

/// While it lives, it sees each thing that a statement being prepared would do: SQLite's code for
/// the action, and its first detail. It forbids nothing.
class Authorizer {
 public:
  using See = std::function<void(int action, std::string_view detail)>;

  Authorizer(Database db, See see) : db_(db), see_(std::move(see)) {
    sqlite3_set_authorizer(db.handle(), call, &see_);
  }
  ~Authorizer() { sqlite3_set_authorizer(db_.handle(), nullptr, nullptr); }
  Authorizer(const Authorizer&) = delete;
  Authorizer& operator=(const Authorizer&) = delete;

 private:
  static int call(void* see, int action, const char* detail, const char* /*name*/,
                  const char* /*schema*/, const char* /*trigger*/) {
    (*static_cast<See*>(see))(action, detail == nullptr ? "" : detail);
    return SQLITE_OK;
  }

  Database db_;
  See see_;
};

struct Statement {
  Query query;
  bool writes;
};

/// Passes over BEGIN and COMMIT, because the whole script is one transaction already.
std::optional<Statement> next_statement(Database db, std::string_view& script) {
  while (true) {
    std::string control;  // BEGIN, COMMIT or ROLLBACK
    bool uses_savepoint = false;
    const Authorizer watching(db, [&](int action, std::string_view operation) {
      if (action == SQLITE_TRANSACTION) control = operation;
      uses_savepoint |= action == SQLITE_SAVEPOINT;
    });
    std::optional<Query> query = db.prepare_next(script);
    if (!query) return std::nullopt;
    if (control == "ROLLBACK")
      fail(
          "the script is one transaction, so ROLLBACK undoes all of it; "
          "to undo a part, use SAVEPOINT");
    if (!control.empty()) continue;
    const bool writes = query->writes() || uses_savepoint;
    return Statement{std::move(*query), writes};
  }
}

void sql(Job& job) {
  const std::string text = script_of(job.arguments[0]);
  std::vector<std::pair<std::string, Value>> parameters;
  for (const std::string& given : std::span(job.arguments).subspan(1)) {
    const std::size_t at = given.find('=');
    if (at == given.npos)
      fail("expected NAME=VALUE after the SQL, found '{}'; put the SQL in quotes", given);
    parameters.emplace_back(":" + given.substr(0, at),
                            parameter_value(job.db(), given.substr(at + 1)));
  }

  // Only the last result is shown, and one that follows a write only once that is committed.
  Table last;
  bool wrote = false;
  std::string_view script = text;
  while (std::optional<Statement> next = next_statement(job.db(), script)) {
    for (const auto& [name, value] : parameters) next->query.set(name, value);
    if (next->writes && !std::exchange(wrote, true)) job.store.start_writing();
    if (next->query.column_names().empty()) {
      next->query.run();
    } else if (!wrote && trim(script).empty()) {
      return next->query.send_to(job.rows);
    } else {
      if (wrote && !next->writes) refresh(job.db());
      next->query.send_to(last = {});
    }
  }
  if (wrote) refresh(job.db());
  job.store.commit();
  if (!last.columns.empty()) last.send_to(job.rows);
}

}  // namespace

Verb sql_verb() {
  return {
      "sql",
      "Run SQL on the store, with the fs_ functions, as one transaction",
      "fstore sql news.db \"SELECT * FROM fs_kwic(:term) LIMIT 5\" term=wheat",
      {{"SQL", "Statements, a .sql file, the name of a built-in query, or - for standard input"},
       {"VALUES", "NAME=VALUE for each parameter :NAME", false, true}},
      {},
      sql};
}

}  // namespace fstore
