// Checks the schema against a newly created store, and checks the references between rows.

#include <algorithm>
#include <array>

#include "api/check/check_parts.h"
#include "base/strings.h"
#include "store/refresh.h"
#include "store/runs.h"
#include "store/schema.h"
#include "store/sql_text.h"

namespace fstore {

namespace {

/// Whether users edit the table directly. They may also add columns to it.
bool is_users(std::string_view table) { return table == "documents" || table == "labels"; }

/// Whether the table can be dropped with no loss.
bool is_derived(std::string_view table) {
  constexpr std::array<std::string_view, 11> tables{
      "edits",          "conflicts",          "revision",           "term_lengths",
      "analysis_stems", "packed_occurrences", "packed_predictions", "model_categories",
      "column_names",   "document_vectors",   "slice_documents"};
  return std::ranges::count(tables, table) != 0;
}

std::optional<std::string> type_of(Connection& db, std::string_view name) {
  return db.text("SELECT type FROM sqlite_schema WHERE name = ? COLLATE NOCASE", name);
}

/// Tables are compared by their columns, all else by its SQL.
bool is_intact(Connection& db, Connection& fresh, const SchemaObject& object) {
  if (type_of(db, object.name) != object.type) return false;
  if (object.type != "table") {
    const auto sql = db.text("SELECT sql FROM sqlite_schema WHERE name = ?", object.name);
    return is_same_sql(sql.value_or(""), object.sql);
  }
  constexpr std::string_view columns =
      "SELECT name || ' ' || type || ' ' || pk FROM pragma_table_xinfo(?)";
  const std::vector<std::string> found = db.texts(columns, object.name);
  const std::vector<std::string> expected = fresh.texts(columns, object.name);
  if (!is_users(object.name)) return found == expected;
  // An upgrade puts new columns after the user's own.
  return std::ranges::all_of(
      expected, [&](const std::string& column) { return std::ranges::count(found, column) != 0; });
}

bool can_remake(Connection& db, const SchemaObject& object) {
  if (object.type != "table" || is_derived(object.name)) return true;
  return !is_users(object.name) && !type_of(db, object.name);
}

constexpr std::string_view lengths_sql = "SELECT group_concat(length) FROM term_lengths";

/// Rows of `table` for which `condition` holds have lost their parent row.
struct Orphans {
  std::string table;
  std::string condition;
};

/// Parents come before their children.
std::vector<Orphans> kinds_of_orphan() {
  std::vector<Orphans> kinds;
  for (const NamedKind& kind : {analysis_kind, feature_set_kind, model_kind}) {
    kinds.push_back({"runs", fmt::format("kind = '{}' AND name NOT IN (SELECT name FROM {})",
                                         kind.noun, kind.table)});
  }
  for (const char* table : {"packed_occurrences", "packed_predictions", "document_vectors",
                            "label_changes", "label_picks"}) {
    kinds.push_back({table, "document_id NOT IN (SELECT id FROM documents)"});
  }
  FreshStore fresh;
  Statement keys = fresh.query(R"(
      SELECT t.name, format('%s NOT NULL AND %s NOT IN (SELECT %s FROM %s)',
                            k."from", k."from", parent.name, k."table")
      FROM sqlite_schema AS t, pragma_foreign_key_list(t.name) AS k, pragma_table_info(k."table") AS parent
      WHERE t.type = 'table' AND parent.pk = k.seq + 1 ORDER BY t.rowid)");
  while (keys.next()) kinds.push_back({std::string(keys.text(0)), std::string(keys.text(1))});
  return kinds;
}

}  // namespace

void check_schema(Connection& db, Findings& findings) {
  FreshStore fresh;
  const std::size_t before = findings.all().size();
  for (const SchemaObject& object : objects_of(fresh)) {
    if (is_intact(db, fresh, object)) continue;
    Damage damage{"schema", fmt::format("the {} {} is {}", object.type, object.name,
                                        type_of(db, object.name) ? "altered" : "missing")};
    if (!can_remake(db, object)) damage.remedy = restore_from_copy;
    findings.add(damage);
  }
  if (findings.all().size() != before) return;
  if (db.text(lengths_sql) != fresh.text(lengths_sql))
    findings.add({"schema", "the rows of term_lengths are altered"});
  if (db.integer("SELECT count(*) FROM revision") != 1)
    findings.add({"schema", "the table revision does not have one row"});
}

void rebuild_schema(Connection& db) {
  FreshStore fresh;
  bool missed_edits = false;
  for (const SchemaObject& object : objects_of(fresh)) {
    if (is_intact(db, fresh, object)) continue;
    if (!can_remake(db, object)) {
      fail("the table {} is missing or has other columns, and cannot be rebuilt; {}", object.name,
           restore_from_copy);
    }
    if (const auto type = type_of(db, object.name))
      db.run(fmt::format("DROP {} {}", *type, object.name));
    db.run(object.sql);
    missed_edits = missed_edits || object.type == "trigger" || object.name == "edits";
  }
  restore_revision(db);
  db.run("DELETE FROM term_lengths");
  db.run("INSERT INTO term_lengths SELECT value FROM json_each('[' || ? || ']')",
         fresh.text(lengths_sql));
  if (missed_edits) mark_everything_stale(db);
}

void disarm_schema(Connection& db, Findings& findings) {
  FreshStore fresh;
  for (const SchemaObject& object : objects_of(db)) {
    const auto ours = fresh.text("SELECT sql FROM sqlite_schema WHERE name = ?", object.name);
    if (!ours && (object.type == "trigger" || object.type == "index")) {
      drop_object(db, object);
    } else if (!ours && fresh.integer("SELECT lower(?1) GLOB 'fs_*' OR lower(?1) GLOB 'json_*' "
                                      "OR lower(?1) GLOB 'pragma_*'",
                                      object.name) == 1) {
      findings.add({"schema",
                    fmt::format("the {} {} may hide a function", object.type, object.name),
                    "rename it"});
    } else if (ours && !is_same_sql(*ours, object.sql) && !is_users(object.name)) {
      findings.add({"schema", fmt::format("the {} {} is altered", object.type, object.name)});
    }
  }
}

void check_references(Connection& db, Findings& findings) {
  for (const Orphans& kind : kinds_of_orphan()) {
    const auto count =
        db.integer(fmt::format("SELECT count(*) FROM {} WHERE {}", kind.table, kind.condition));
    if (count == 0) continue;
    findings.add({kind.table, fmt::format("{} left over from something deleted",
                                          counted(count.value_or(0), "row"))});
  }
  for (const NamedKind& kind : {analysis_kind, feature_set_kind, model_kind}) {
    for (const std::string& name : db.texts(fmt::format("SELECT name FROM {}", kind.table))) {
      if (has_run(db, kind, name)) continue;
      findings.add({fmt::format("{} '{}'", kind.noun, name), "no run says how it was made",
                    "remove it, and make it again"});
    }
  }
}

void delete_orphans(Connection& db) {
  // Twice, because deleting a feature set that has lost its analysis orphans the set's run.
  for (int pass = 0; pass < 2; ++pass) {
    for (const Orphans& kind : kinds_of_orphan()) {
      db.run(fmt::format("DELETE FROM {} WHERE {}", kind.table, kind.condition));
    }
  }
}

}  // namespace fstore
