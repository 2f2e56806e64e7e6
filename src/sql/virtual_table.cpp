// Presents a TableFunction to SQLite as an eponymous virtual table.

#include <algorithm>
#include <cstring>

#include "base/hash.h"
#include "base/strings.h"
#include "sql/table_function.h"
#include "store/sqlite_api.h"

namespace fstore {

namespace {

struct VirtualTable : sqlite3_vtab {
  const TableFunction* function;
  sqlite3* db;

  /// Runs `work`, and reports what it throws.
  template <class Work>
  int guarded(Work work) {
    try {
      work();
      return SQLITE_OK;
    } catch (const std::exception&) {
      sqlite3_free(zErrMsg);
      zErrMsg = sqlite3_mprintf("%s", current_error(function->signature.name).c_str());
      return SQLITE_ERROR;
    }
  }
};

struct Scan : sqlite3_vtab_cursor {
  std::optional<Query> snapshot;  // keeps all reads consistent while the scan is open
  std::vector<std::shared_ptr<sqlite3_value>> parameters;
  std::unique_ptr<Cursor> cursor;  // null at the end

  VirtualTable& table() { return *static_cast<VirtualTable*>(pVtab); }

  void advance() {
    if (!cursor->next()) cursor.reset();
  }
};

// A plan has a letter for each value that SQLite hands to `filter`: a capital for a parameter, by
// position, or one of these.
enum Use : char {
  category = 'c',
  term = 't',
  selected = 's',
  length = '=',
  at_least = '>',
  at_most = '<',
  a_from = 'a',
  a_above = 'b'
};

std::optional<char> use_of(std::string_view column, unsigned char op) {
  const bool equals = op == SQLITE_INDEX_CONSTRAINT_EQ;
  if (equals && column == "category") return category;
  if (equals && column == "term") return term;
  if (equals && column == "selected") return selected;
  if (column == "a" && op == SQLITE_INDEX_CONSTRAINT_GE) return a_from;
  if (column == "a" && op == SQLITE_INDEX_CONSTRAINT_GT) return a_above;
  if (column != "length") return std::nullopt;
  if (op == SQLITE_INDEX_CONSTRAINT_GE || op == SQLITE_INDEX_CONSTRAINT_GT) return at_least;
  if (op == SQLITE_INDEX_CONSTRAINT_LE || op == SQLITE_INDEX_CONSTRAINT_LT) return at_most;
  return equals ? std::optional<char>(length) : std::nullopt;
}

void narrow(Wanted& wanted, char use, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (use == category) wanted.category = *text;
    if (use == term) wanted.term = *text;
  } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    const std::size_t bound = std::max<std::int64_t>(*whole, 0);
    Lengths& lengths = wanted.lengths;
    if (use == length || use == at_least) lengths.shortest = std::max(lengths.shortest, bound);
    if (use == length || use == at_most) lengths.longest = std::min(lengths.longest, bound);
    if (use == a_from || use == a_above)
      wanted.least_a =
          std::max<std::size_t>(wanted.least_a, bound + (use == a_above && *whole >= 0 ? 1 : 0));
    if (use == selected) wanted.selected = *whole == 1;
  }
}

int connect(sqlite3* db, void* definition, int, const char* const*, sqlite3_vtab** table, char**) {
  const auto* function = static_cast<const TableFunction*>(definition);
  std::vector<std::string> columns;
  for (const std::string_view name : function->columns) {
    // With text affinity, `category = 3` finds the label '3', as it does in `labels`.
    columns.push_back(quote_name(name) + (name == "category" || name == "term" ? " TEXT" : ""));
  }
  for (const std::string_view name : function->signature.parameters) {
    const bool taken = std::ranges::count(function->columns, name) != 0;
    columns.push_back(quote_name(fmt::format("{}{}", taken ? "given_" : "", name)) + " HIDDEN");
  }
  const int code =
      sqlite3_declare_vtab(db, fmt::format("CREATE TABLE t ({})", join(columns, ", ")).c_str());
  if (code != SQLITE_OK) return code;
  sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY);
  *table = new VirtualTable{{}, function, db};
  return SQLITE_OK;
}

/// Whether the query uses a parameter that is missing from this plan's constraints. SQLite plans
/// each side of `x OR y` that way, then tests `parameter = argument` itself, which fails for NULL.
bool hides_parameters(const sqlite3_index_info& info, int visible) {
  std::uint64_t hidden = info.colUsed >> visible << visible;
  for (const auto& constraint : std::span(info.aConstraint, info.nConstraint)) {
    if (constraint.iColumn >= visible) hidden &= ~(std::uint64_t{1} << constraint.iColumn);
  }
  return hidden != 0;
}

/// Whether any optional argument is NULL, or has a value that is unknown at planning time.
bool may_be_given_null(const TableFunction& function, sqlite3_index_info& info) {
  const int first_optional = function.columns.size() + function.signature.required;
  for (int i = 0; i < info.nConstraint; ++i) {
    sqlite3_value* value = nullptr;
    if (info.aConstraint[i].iColumn >= first_optional &&
        (sqlite3_vtab_rhs_value(&info, i, &value) != SQLITE_OK ||
         sqlite3_value_type(value) == SQLITE_NULL)) {
      return true;
    }
  }
  return false;
}

int best_index(sqlite3_vtab* table, sqlite3_index_info* info) {
  const TableFunction& function = *static_cast<VirtualTable*>(table)->function;
  const int visible = function.columns.size();
  const bool may_narrow = !hides_parameters(*info, visible);
  std::string plan;
  std::string awaited;
  bool one_scan = true;  // for IN, SQLite scans once per value and must sort the rows itself
  for (int i = 0; i < info->nConstraint; ++i) {
    const auto& constraint = info->aConstraint[i];
    const bool is_parameter = constraint.iColumn >= visible;
    std::optional<char> use;
    if (is_parameter && constraint.op == SQLITE_INDEX_CONSTRAINT_EQ) {
      use = 'A' + constraint.iColumn - visible;
      awaited += *use;
    } else if (may_narrow && !is_parameter && constraint.iColumn >= 0 &&
               sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0) {
      use = use_of(function.columns[constraint.iColumn], constraint.op);
    }
    if (!use || constraint.usable == 0 || plan.find(*use) != plan.npos) continue;
    plan += *use;
    one_scan = one_scan && sqlite3_vtab_in(info, i, -1) == 0;
    info->aConstraintUsage[i] = {static_cast<int>(plan.size()), is_parameter};
  }
  // Reject this join order if an argument comes from a table that is joined later.
  if (awaited.find_first_not_of(plan) != awaited.npos) return SQLITE_CONSTRAINT;

  const auto uses = [&](char use) { return plan.find(use) != plan.npos; };
  info->estimatedRows = function.signature.required > 0 || uses(term) ? 100
                        : uses(category)                              ? 1e5
                                                                      : 1e7;
  info->estimatedCost = info->estimatedRows / (1.0 + plan.size());
  if (may_be_given_null(function, *info)) {
    // Newer versions of SQLite pass the parameters to each side of `x OR y`, but still test them,
    // which fails for NULL. So make two narrow scans look more costly than one full scan.
    const double whole = function.signature.required > 0 ? 100 : 1e7;
    const auto narrowings =
        std::ranges::count_if(plan, [](char use) { return use < 'A' || use > 'Z'; });
    info->estimatedRows = narrowings == 0 ? whole : 0.75 * whole;
    info->estimatedCost = info->estimatedRows;
  }
  // The rows must be truly sorted even for GROUP BY, because SQLite 3.40 then drops an ORDER BY on
  // the same column.
  info->orderByConsumed = function.sorts_by_term && one_scan && info->nOrderBy == 1 &&
                          info->aOrderBy[0].desc == 0 && info->aOrderBy[0].iColumn >= 0 &&
                          info->aOrderBy[0].iColumn < visible &&
                          function.columns[info->aOrderBy[0].iColumn] == "term";
  info->idxNum = info->orderByConsumed;
  info->idxStr = sqlite3_mprintf("%s", plan.c_str());
  info->needToFreeIdxStr = 1;
  return info->idxStr == nullptr ? SQLITE_NOMEM : SQLITE_OK;
}

int filter(sqlite3_vtab_cursor* cursor, int in_term_order, const char* plan, int count,
           sqlite3_value** values) {
  Scan& scan = *static_cast<Scan*>(cursor);
  return scan.table().guarded([&] {
    const TableFunction& function = *scan.table().function;
    const Signature& signature = function.signature;
    std::vector<sqlite3_value*> passed(signature.parameters.size());
    scan.parameters.assign(passed.size(), {});
    scan.cursor.reset();
    Wanted wanted{.in_term_order = in_term_order != 0};
    for (int i = 0; i < count; ++i) {
      if (plan[i] < 'A' || plan[i] > 'Z') {
        if (sqlite3_value_type(values[i]) == SQLITE_NULL) return;  // a comparison with NULL fails
        narrow(wanted, plan[i], to_value(values[i]));
        continue;
      }
      passed[plan[i] - 'A'] = values[i];
      scan.parameters[plan[i] - 'A'].reset(sqlite3_value_dup(values[i]), sqlite3_value_free);
    }
    const Arguments arguments(signature.parameters, passed);
    for (std::size_t i = 0; i < signature.required; ++i) {
      if (passed[i] == nullptr)
        fail("expected the arguments ({})", join(signature.parameters, ", "));
      if (!arguments.given(i)) return;
    }
    if (!scan.snapshot) scan.snapshot = Database(scan.table().db).snapshot();
    scan.cursor = function.open(arguments, wanted);
    scan.advance();
  });
}

int column(sqlite3_vtab_cursor* cursor, sqlite3_context* context, int index) {
  Scan& scan = *static_cast<Scan*>(cursor);
  return scan.table().guarded([&] {
    const int visible = scan.table().function->columns.size();
    if (index < visible) return scan.cursor->column(index, Result(context));
    if (const auto& given = scan.parameters[index - visible])
      sqlite3_result_value(context, given.get());
  });
}

/// SQLite may answer `x OR y` with one scan for each side, and removes duplicates by row id. So the
/// id is a hash of the row's values, not its position in a scan.
int row_id(sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
  Scan& scan = *static_cast<Scan*>(cursor);
  return scan.table().guarded([&] {
    std::uint64_t hash = 0;
    for (int index = 0; index < std::ssize(scan.table().function->columns); ++index) {
      hash = mix(hash + index);
      scan.cursor->column(index, Result(hash));
    }
    *id = static_cast<sqlite3_int64>(hash);
  });
}

const sqlite3_module methods{
    .xConnect = connect,
    .xBestIndex = best_index,
    .xDisconnect =
        [](sqlite3_vtab* table) {
          delete static_cast<VirtualTable*>(table);
          return SQLITE_OK;
        },
    .xOpen =
        [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
          *cursor = new (std::nothrow) Scan();
          return *cursor == nullptr ? SQLITE_NOMEM : SQLITE_OK;
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          delete static_cast<Scan*>(cursor);
          return SQLITE_OK;
        },
    .xFilter = filter,
    .xNext =
        [](sqlite3_vtab_cursor* cursor) {
          Scan& scan = *static_cast<Scan*>(cursor);
          return scan.table().guarded([&] { scan.advance(); });
        },
    .xEof = [](sqlite3_vtab_cursor* cursor) -> int { return !static_cast<Scan*>(cursor)->cursor; },
    .xColumn = column,
    .xRowid = row_id,
};

}  // namespace

void Registry::table(TableFunction function) {
  const std::string name(function.signature.name);
  const int code = sqlite3_create_module_v2(
      session_->db().handle(), name.c_str(), &methods, new TableFunction(std::move(function)),
      [](void* owned) { delete static_cast<TableFunction*>(owned); });
  if (code != SQLITE_OK) fail("cannot define {}: {}", name, sqlite3_errstr(code));
}

}  // namespace fstore
