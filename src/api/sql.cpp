#include "api/sql.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <functional>
#include <set>
#include <utility>

#include "api/train.h"
#include "base/embedded.h"
#include "store/refresh.h"
#include "store/runs.h"

namespace fstore {

namespace {

/// While in scope, reports each action of a statement being prepared: SQLite's action code, the
/// object acted on, and the view or trigger that causes the action. It never denies an action.
class Authorizer {
 public:
  using See = std::function<void(int action, std::string_view object, std::string_view origin)>;

  Authorizer(Connection& db, See see) : db_(db), see_(std::move(see)) {
    sqlite3_set_authorizer(db.getHandle(), call, &see_);
  }
  ~Authorizer() { sqlite3_set_authorizer(db_.getHandle(), nullptr, nullptr); }
  Authorizer(const Authorizer&) = delete;
  Authorizer& operator=(const Authorizer&) = delete;

 private:
  static int call(void* see, int action, const char* first, const char* second,
                  const char* /*schema*/, const char* origin) {
    const char* object = action == SQLITE_FUNCTION ? second : first;
    (*static_cast<See*>(see))(action, object == nullptr ? "" : object,
                              origin == nullptr ? "" : origin);
    return SQLITE_OK;
  }

  Connection& db_;
  See see_;
};

struct ScriptStep {
  std::string sql;
  bool writes;
  bool needs_refresh;  // whether it may read derived data that earlier edits made stale
};

/// What a statement does, apart from the store's own triggers.
struct Actions {
  std::string control;  // BEGIN, COMMIT or ROLLBACK
  bool uses_savepoint = false;
  bool selects = false;
  bool edits_collection = false;
  bool reads_other_tables = false;
  bool calls_fstore = false;

  void add(int action, std::string_view object, std::string_view origin) {
    if (origin.starts_with("fstore_")) return;
    const bool of_collection = object == "documents" || object == "labels";
    if (action == SQLITE_TRANSACTION) control = object;
    uses_savepoint |= action == SQLITE_SAVEPOINT;
    selects |= action == SQLITE_SELECT;
    edits_collection |= of_collection && (action == SQLITE_INSERT || action == SQLITE_UPDATE ||
                                          action == SQLITE_DELETE);
    reads_other_tables |= action == SQLITE_READ && !of_collection;
    calls_fstore |= action == SQLITE_FUNCTION && object.starts_with("fs_");
  }

  /// Consecutive plain edits share one refresh, because a refresh can scan the whole store.
  bool needs_refresh() const {
    return calls_fstore || (selects && (reads_other_tables || !edits_collection));
  }
};

/// Skips BEGIN and COMMIT, because the whole script is one transaction already.
std::optional<ScriptStep> next_statement(Connection& db, std::string_view& script) {
  while (true) {
    Actions actions;
    const Authorizer watching(db, std::bind_front(&Actions::add, &actions));
    // SQLiteCpp does not say where a statement ends, or whether it writes.
    const std::optional<Query> query = Database(db).prepare_next(script);
    if (!query) return std::nullopt;
    if (actions.control == "ROLLBACK")
      fail(
          "the script is one transaction, so ROLLBACK undoes all of it; "
          "to undo a part, use SAVEPOINT");
    if (!actions.control.empty()) continue;
    return ScriptStep{std::string(query->sql()), query->writes() || actions.uses_savepoint,
                      actions.needs_refresh()};
  }
}

}  // namespace

Value parameter_value(Store& store, std::string_view text) {
  constexpr std::string_view sql =
      "SELECT iif(json_valid(?1), iif(json_type(?1) IN ('integer', 'real'), ?1 ->> '$', ?1), ?1)";
  return store.db().query(sql, text).table().rows[0][0];
}

void run_sql(Store& store, std::string_view script, const SqlParameters& parameters,
             RowSink& rows) {
  // Only the last result is shown. If the script writes, that result is held until the commit.
  Table last;
  bool wrote = false;
  std::set<std::string> unused;
  for (const auto& [name, value] : parameters) unused.insert(name);
  const auto require_all_used = [&] {
    if (!unused.empty()) fail("the SQL has no parameter :{}; check its spelling", *unused.begin());
  };
  while (const std::optional<ScriptStep> step = next_statement(store.db(), script)) {
    if (step->writes && !std::exchange(wrote, true)) store.start_writing();
    if (wrote && step->needs_refresh) {
      const std::int64_t inserted = store.db().getLastInsertRowid();
      refresh(store.db());
      sqlite3_set_last_insert_rowid(store.db().getHandle(), inserted);
    }
    Statement query = store.db().prepare_as_written(step->sql);
    for (const auto& [name, value] : parameters) {
      query.set(":" + name, value);
      if (query.getIndex((":" + name).c_str()) != 0) unused.erase(name);
    }
    const bool is_last = trim(script).empty();
    if (is_last) require_all_used();
    if (query.getColumnCount() == 0) {
      query.run();
    } else if (!wrote && is_last) {
      return query.send_to(rows);
    } else {
      last = query.table();
    }
  }
  require_all_used();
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
