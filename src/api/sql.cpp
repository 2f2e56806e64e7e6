#include "api/sql.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <set>

#include "api/train.h"
#include "base/embedded.h"
#include "store/refresh.h"
#include "store/runs.h"

namespace fstore {

namespace {

/// While it lives, it sees each thing that a statement being prepared would do: SQLite's code for
/// the action, and its first detail. It forbids nothing.
class Authorizer {
 public:
  using See = std::function<void(int action, std::string_view detail)>;

  Authorizer(Connection& db, See see) : db_(db), see_(std::move(see)) {
    sqlite3_set_authorizer(db.getHandle(), call, &see_);
  }
  ~Authorizer() { sqlite3_set_authorizer(db_.getHandle(), nullptr, nullptr); }
  Authorizer(const Authorizer&) = delete;
  Authorizer& operator=(const Authorizer&) = delete;

 private:
  static int call(void* see, int action, const char* detail, const char* /*name*/,
                  const char* /*schema*/, const char* /*trigger*/) {
    (*static_cast<See*>(see))(action, detail == nullptr ? "" : detail);
    return SQLITE_OK;
  }

  Connection& db_;
  See see_;
};

struct ScriptStep {
  std::string sql;
  bool writes;
};

/// Passes over BEGIN and COMMIT, because the whole script is one transaction already.
std::optional<ScriptStep> next_statement(Connection& db, std::string_view& script) {
  while (true) {
    std::string control;  // BEGIN, COMMIT or ROLLBACK
    bool uses_savepoint = false;
    const Authorizer watching(db, [&](int action, std::string_view operation) {
      if (action == SQLITE_TRANSACTION) control = operation;
      uses_savepoint |= action == SQLITE_SAVEPOINT;
    });
    // SQLiteCpp does not say where a statement ends, or whether it writes.
    const std::optional<Query> query = Database(db).prepare_next(script);
    if (!query) return std::nullopt;
    if (control == "ROLLBACK")
      fail(
          "the script is one transaction, so ROLLBACK undoes all of it; "
          "to undo a part, use SAVEPOINT");
    if (!control.empty()) continue;
    const bool writes = query->writes() || uses_savepoint;
    return ScriptStep{std::string(query->sql()), writes};
  }
}

}  // namespace

void run_sql(Store& store, std::string_view script, const SqlParameters& parameters,
             RowSink& rows) {
  // Only the last result is shown, and one that follows a write only once that is committed.
  Table last;
  bool wrote = false;
  while (const std::optional<ScriptStep> step = next_statement(store.db(), script)) {
    if (step->writes && !std::exchange(wrote, true)) store.start_writing();
    Statement query = store.db().prepare_as_written(step->sql);
    for (const auto& [name, value] : parameters) query.set(":" + name, value);
    if (query.getColumnCount() == 0) {
      query.run();
    } else if (!wrote && trim(script).empty()) {
      return query.send_to(rows);
    } else {
      if (wrote && !step->writes) refresh(store.db());
      last = query.table();
    }
  }
  if (wrote) refresh(store.db());
  store.commit();
  if (!last.columns.empty()) last.send_to(rows);
}

std::optional<std::string_view> built_in_query(std::string_view name) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("queries/") && file.path.ends_with(fmt::format("/{}.sql", name)))
      return file.content;
  }
  return std::nullopt;
}

Table describe_store(Store& store) {
  Statement query = store.db().query(embedded("queries/info.sql"));
  return query.set(":stale_models", stale_models(store.db())).table();
}

Table judge_feature_set(Store& store, const std::string& name,
                        const std::vector<std::int64_t>& sizes) {
  id_of(store.db(), feature_set_kind, name);
  note_if_stale(store.db(), feature_set_kind, name);
  Statement query = store.db().query(embedded("queries/judge_set.sql"));
  const std::set distinct(sizes.begin(), sizes.end());
  if (!sizes.empty()) query.set(":sizes", fmt::format("[{}]", fmt::join(distinct, ",")));
  return query.set(":set", name).table();
}

Table list_rules(Store& store, const std::string& model, std::optional<std::string> category,
                 bool with_sql) {
  const std::shared_ptr<Model> opened = open_model(store, model);
  if (!std::holds_alternative<RulesOptions>(opened->learner()))
    fail("the model '{}' is not made of rules; train one with --learner rules", model);
  if (category) category = opened->categories()[find_category(opened->categories(), *category)];
  return store.db()
      .query(fmt::format("SELECT category, position, rule, covered, correct{} FROM fs_rules(?1) "
                         "WHERE category = ifnull(?2, category)",
                         with_sql ? ", condition" : ""),
             model, category)
      .table();
}

}  // namespace fstore
